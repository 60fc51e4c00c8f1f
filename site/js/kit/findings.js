// What a long job found stays on the device, so that a reload does not cost the reader the wait again.
import { keep, recall } from "../history/store.js";

/**
 * @param {Figure} figure
 * @param {(findings: Data) => void} restore called with the last that were kept, if this build made them
 * @returns {(findings: Data) => void} keeps newer ones
 */
export function keepsFindings({ engine, placing }, restore) {
  const { root, demo, runtime } = engine.page;
  const key = `findings ${root} ${demo} ${placing.figure}`;
  // Another build's payload may not suit this one's drawing.
  const build = Object.values(runtime.files).reduce((sum, file) => sum + file.bytes, 0);
  let hasNewer = false;
  recall(key).then((kept) => {
    if (kept?.build !== build || hasNewer) return;
    restore(kept.findings);
    engine.update();
  });
  return (findings) => {
    hasNewer = true;
    keep(key, { build, findings });
  };
}
