// The web worker that runs the library, off the page's main thread.
import type { FromWorker, Reply, ToWorker } from "./protocol";

interface Library {
  memory: WebAssembly.Memory;
  room(bytes: number): number;
  answer(): number;
  reply(): number;
}

let library: Library | undefined;

function tell(message: FromWorker): void {
  postMessage(message);
}

function answer({ library: module, request, bytes }: ToWorker): Reply<unknown> {
  const imports = { page: { progress: (done: number): void => tell({ done }) } };
  library ??= new WebAssembly.Instance(module, imports).exports as unknown as Library;
  const line = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
  // WebAssembly returns an address above 2 GB as a negative number, so it is converted to unsigned.
  const room = library.room(line.length + bytes.length) >>> 0;
  new Uint8Array(library.memory.buffer).set(line, room);
  new Uint8Array(library.memory.buffer).set(bytes, room + line.length);
  const length = library.answer();
  return JSON.parse(
    new TextDecoder().decode(new Uint8Array(library.memory.buffer, library.reply() >>> 0, length)),
  );
}

addEventListener("message", (event: MessageEvent<ToWorker>) => {
  try {
    tell({ reply: answer(event.data), isBroken: false });
  } catch (fault) {
    tell({ reply: { error: `the work stopped, perhaps for lack of memory (${fault})` }, isBroken: true });
  }
});
