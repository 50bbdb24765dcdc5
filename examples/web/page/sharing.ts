// The buttons that take a result away: its link, its citation and its certificate.
import { announce, complain, download, element, elements, say } from "./dom";
import { Engine } from "./engine";
import type { Reply, Setting, Written } from "./protocol";
import { hasSameResults, linkTo, linkToGame, type State, type Store, settingOf } from "./state";

const engine = new Engine(element<HTMLProgressElement>("#headline-progress"));

/** The address of this page. A page on disk has none that others could open, and its path is private. */
const address = location.protocol.startsWith("http") ? location.origin + location.pathname : undefined;

async function copy(place: string, text: string, advice = ""): Promise<void> {
  // A page that is embedded in another may have no clipboard.
  const isCopied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  announce(place, `${advice}${isCopied ? "Copied" : "To copy"}: ${text}`);
}

async function share(state: State, place: string): Promise<void> {
  const link = linkTo(state);
  const advice = "This page is a file on your device, so add this text to the address of another copy. ";
  if (link === undefined) complain(place, "this is too large for a link, so share it as a file");
  else await copy(place, (address ?? "") + link, address ? "" : advice);
}

async function cite(setting: Setting, figure: string): Promise<void> {
  const { value, error } = await engine.ask("cite", { setting, figure });
  if (value === undefined) return complain("#citation", error);
  const [statement, bibtex] = value.split("\n\n");
  const link = linkToGame(setting);
  const source = address && link ? ` ${address}${link}` : "";
  await copy("#citation", `${statement}${source}\n\n${bibtex}`);
}

/** Downloads the certificate in a reply, and says what became of it in the element that `place` selects. */
export function saveCertificate({ value, error }: Reply<Written>, place: string): void {
  if (value === undefined) {
    complain(place, error);
    return;
  }
  download("certificate.json", "application/json", value.text);
  announce(
    place,
    "Anyone can verify certificate.json with the script check_certificate.py from ladderchain.",
  );
}

export function startSharing(store: Store): void {
  for (const node of elements("[data-share]")) {
    node.addEventListener("click", () => share(store.state, node.dataset.share ?? ""));
  }
  for (const node of elements("[data-cite]")) {
    node.addEventListener("click", () => cite(settingOf(store.state), node.dataset.cite ?? ""));
  }
  element("#certify-game").addEventListener("click", async () =>
    saveCertificate(await engine.ask("certify", { setting: settingOf(store.state) }), "#citation"),
  );
  store.watch((state, before) => {
    if (hasSameResults(state, before)) return;
    engine.cancel();
    say("#citation");
    for (const node of elements<HTMLButtonElement>("#headline button")) node.disabled = state.isHeld;
  });
}
