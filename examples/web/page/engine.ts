// Runs requests to the library in a web worker, one at a time. A new request cancels the one before it.
import { element } from "./dom";
import type { FromWorker, Operations, Reply, ToWorker } from "./protocol";

declare const WORKER_SOURCE: string;

const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const library = compile();

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(element("#library").textContent ?? "");
  const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

export class Engine {
  private worker: Worker | undefined;
  private isBusy = false;
  /** The number of cancellations so far, by which a request can tell whether it is still wanted. */
  private turn = 0;

  /** `bar`, if given, shows the progress of a long request. */
  constructor(private readonly bar?: HTMLProgressElement) {}

  /** Sends a request. If it is cancelled, its promise never settles, so a stale result is never shown. */
  async ask<Op extends keyof Operations>(
    op: Op,
    request: Operations[Op][0],
    bytes: Uint8Array = new Uint8Array(),
  ): Promise<Reply<Operations[Op][1]>> {
    this.cancel();
    const turn = this.turn;
    const message: ToWorker = { library: await library, request: { op, ...request }, bytes };
    return new Promise((resolve) => {
      if (turn !== this.turn) return;
      this.worker ??= new Worker(workerAddress);
      this.isBusy = true;
      this.worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
        if (turn !== this.turn) return;
        if ("done" in data) {
          this.showProgress(data.done);
          return;
        }
        this.isBusy = data.isBroken;
        this.showProgress(undefined);
        resolve(data.reply as Reply<Operations[Op][1]>);
      };
      this.worker.postMessage(message);
    });
  }

  cancel(): void {
    this.turn += 1;
    this.showProgress(undefined);
    if (this.isBusy) {
      this.worker?.terminate();
      this.worker = undefined;
      this.isBusy = false;
    }
  }

  private showProgress(done: number | undefined): void {
    if (this.bar) {
      this.bar.hidden = done === undefined;
      this.bar.value = done ?? 0;
    }
  }
}
