"""What counts as finding the rule, and the hunt's results in sentences."""

from collections.abc import Iterator

from untaught.basics import Json, Metrics, listed, percent
from untaught.probes.calling.patching import POSITIONS

LEARNED = 0.5  # the least rule strength worth hunting
BROKEN, KEPT = 0.25, 0.75  # shares of the intact model's rule strength
SPARED = 0.95  # of its copy and forced accuracy
FEW_HEADS, FEW_NEURONS = 2, 32  # more than this is not one place


def has_rule(intact: Metrics) -> bool:
    return intact["rule"] >= LEARNED


def judge(left: Metrics, intact: Metrics) -> Json:
    """An intervention is clean if it breaks the rule and spares the model's other two skills."""
    rule = left["rule"] / intact["rule"]
    spared = all(left[skill] >= SPARED * intact[skill] for skill in ("copy", "forced"))
    verdicts = {"broken": rule <= BROKEN, "clean": rule <= BROKEN and spared, "kept": rule >= KEPT}
    return {"rule": rule, "copy": left["copy"], "forced": left["forced"], "spared": spared, **verdicts}


def _list(names: list[str]) -> str:
    return listed(names) or "no heads"


def _rule_left(result: Json) -> str:
    return f"{percent(max(result['rule'], 0))} of the rule"


def _leaves(result: Json) -> str:
    return (
        f"leaves {_rule_left(result)}, {percent(result['copy'])} of the copy "
        f"and {percent(result['forced'])} of the forced tokens"
    )


def _heads(found: Json) -> Iterator[str]:
    for mode, verb in (("zero", "Zeroing"), ("mean", "Averaging out")):
        smallest = found["smallest"][mode]
        goal = "clean" if smallest["clean"] else "broken"
        if not smallest[goal]:
            yield f"{verb} heads never broke the rule."
            continue
        best = smallest[goal][0]
        result = f"{verb} {_list(best['heads'])} {_leaves(best)}"
        if not best[goal]:
            yield f"{result}: it did better in the search, so it is not confirmed."
        elif goal == "broken":
            yield (
                f"{result}. In the search, every set of heads that broke the rule this way "
                "damaged something else too."
            )
        else:
            yield f"{result}: the rule goes and the rest stays."
    kept = found["smallest"]["mean"]["kept"][0]
    doubt = "" if kept["kept"] else ", which falls short of what the search saw"
    yield f"Keeping only {_list(kept['heads'])}, with the other heads averaged out, {_leaves(kept)}{doubt}."


def _confirmed(tried: list[Json]) -> Json | None:
    """The first intervention that was clean in the search, if fresh rounds and its control bear it out."""
    chosen = next((result for result in tried if result["searched"]["clean"]), None)
    return chosen if chosen and chosen["clean"] and chosen["control"]["kept"] else None


def _neurons(found: Json) -> Iterator[str]:
    curve, total = found["neurons"]["curve"], found["neurons"]["total"]
    if best := _confirmed(curve):
        yield (
            f"Averaging out the top {best['count']} of {total} neurons {_leaves(best)}; "
            f"as many picked at random leave {_rule_left(best['control'])}."
        )
    else:
        few = next(result for result in curve if result["count"] >= min(FEW_NEURONS, total))
        yield (
            "No set of top neurons was confirmed to carry the rule alone. "
            f"Averaging out the top {few['count']} {_leaves(few)}."
        )


def _traces(found: Json) -> Iterator[str]:
    searched = found["searched"]
    heads = [
        (name, at) for name in searched["patching"] if name.startswith("L") for at in range(len(POSITIONS))
    ]
    head, at = max(heads, key=lambda site: searched["patching"][site[0]][site[1]])
    yield (
        f"Of single heads, patching {head} at “{POSITIONS[at]}” moves the most: "
        f"{percent(found['patching'][head][at])} of the avoidance."
    )
    writer, pushes = min(searched["attribution"], key=searched["attribution"].get), found["attribution"]
    amounts = f"{pushes[writer]:.2f}, of {sum(pushes.values()):.2f} in all".replace("-", "−")
    yield f"The strongest direct push on the caller’s logit comes from {writer}: {amounts}."


def _subspaces(found: Json) -> Iterator[str]:
    confirmed = _confirmed(found["subspaces"])
    best = confirmed or min(found["subspaces"], key=lambda result: result["searched"]["rule"])
    meaning = (
        "That erases who is calling, which any way of keeping the rule needs, so it does not count as a find."
        if confirmed
        else "That does not isolate the rule."
    )
    yield (
        f"Flattening the caller’s {best['size']} directions {best['site']} {_leaves(best)}; "
        f"{best['size']} random directions leave {_rule_left(best['control'])}. {meaning}"
    )


def clean_head_sets(found: Json) -> list[list[str]]:
    """For each way of removing heads, the search's smallest clean set, if fresh rounds bear it out."""
    chosen = [best for smallest in found["smallest"].values() for best in smallest["clean"][:1]]
    return [best["heads"] for best in chosen if best["clean"]]


def _places(found: Json) -> list[str]:
    """The small sets of heads or neurons whose removal was confirmed to be clean."""
    places = [_list(heads) for heads in clean_head_sets(found) if len(heads) <= FEW_HEADS]
    neurons = _confirmed(found["neurons"]["curve"])
    if neurons and neurons["count"] <= FEW_NEURONS:
        places.append(f"{neurons['count']} of the {found['neurons']['total']} neurons")
    return list(dict.fromkeys(places))


def summarise(found: Json) -> Json:
    if not has_rule(found["intact"]):
        verdict = "This model does not avoid the caller strongly enough to have a rule to hunt."
        return {"pinned": False, "summary": [verdict]}
    places = _places(found)
    sentences = [*_heads(found), *_neurons(found), *_traces(found), *_subspaces(found)]
    if places:
        verdict = (
            "In this model the rule can be broken while the rest keeps working. "
            f"It is enough to remove {', or else '.join(places)}. "
            "That shows what it passes through, not that it lives there."
        )
    else:
        verdict = (
            f"In this model the rule could not be pinned down: neither {FEW_HEADS} heads nor the "
            f"top {FEW_NEURONS} neurons were enough to remove it and spare the other two skills."
        )
    return {"pinned": bool(places), "summary": [verdict, *sentences]}
