// Compresses files in place with Brotli, each on a thread of its own.
import { readFile, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";

// One short of the highest quality, which takes much longer for little.
const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
const compress = promisify(brotliCompress);
await Promise.all(
  process.argv
    .slice(2)
    .map(async (path) => writeFile(path, await compress(await readFile(path), { params }))),
);
