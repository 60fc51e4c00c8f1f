import { make } from "./dom.js";

const CDN_PATIENCE_MS = 1200;

/** @param {object} properties */
const loadScript = (properties) =>
  new Promise((onload, onerror) => document.head.append(make("script", { ...properties, onload, onerror })));

/**
 * From the CDN if the site was built to use it; the bundled copy takes over if that fails or is slow.
 * @param {Page["d3"]} d3
 * @param {URL} root
 */
export async function loadD3({ bundled, cdn, integrity }, root) {
  if (cdn) {
    const shared = loadScript({ src: cdn, integrity, crossOrigin: "anonymous" }).catch(() => {});
    await Promise.race([shared, new Promise((resolve) => setTimeout(resolve, CDN_PATIENCE_MS))]);
  }
  if (!("d3" in globalThis)) await loadScript({ src: new URL(bundled, root).href });
}
