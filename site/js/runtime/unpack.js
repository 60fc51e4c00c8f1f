// Brotli makes Python a fifth smaller than gzip does, but not every browser unpacks it for a script.
import init, { BrotliStreamResultCode as Code, DecompressStream } from "brotli-dec-wasm/web";

const PIECE_BYTES = 2 ** 20;

function decoding() {
  const decoder = new DecompressStream();
  let code = Code.NeedsMoreInput;
  return new TransformStream({
    transform(/** @type {Uint8Array} */ input, output) {
      do {
        const result = decoder.decompress(input, PIECE_BYTES);
        output.enqueue(result.buf);
        [input, code] = [input.subarray(result.input_offset), result.code];
        result.free();
      } while (code === Code.NeedsMoreOutput);
    },
    flush() {
      decoder.free();
      if (code !== Code.ResultSuccess) throw new Error("a file was cut short");
    },
  });
}

/**
 * Each archive's content, by role, unpacked as it arrives.
 * @template File
 * @param {Record<string, File>} files the gzipped `decoder`, and the archives
 * @param {(file: File) => Promise<ReadableStream>} download
 * @returns {Record<string, Promise<ArrayBuffer>>}
 */
export function unpacked({ decoder, ...archives }, download) {
  const ready = download(decoder).then((body) =>
    init({ module_or_path: new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer() }),
  );
  const unpack = async (/** @type {File} */ file) => {
    const [body] = await Promise.all([download(file), ready]);
    return new Response(body.pipeThrough(decoding())).arrayBuffer();
  };
  return Object.fromEntries(Object.entries(archives).map(([role, file]) => [role, unpack(file)]));
}
