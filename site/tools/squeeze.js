// Compresses one file in place with Brotli.
import { readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

// One short of the highest quality, which takes much longer for little.
const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
const [path] = process.argv.slice(2);
writeFileSync(path, brotliCompressSync(readFileSync(path), { params }));
