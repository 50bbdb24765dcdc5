// Shows the value of a chart, or the help for a control, that lies under the pointer.
import { element } from "./dom";

/** The distance in pixels between the pointer and its tip. */
const GAP = 14;

export function startTips(): void {
  const tip = element("#tip");
  function follow({ target, clientX, clientY }: PointerEvent): void {
    const source = target instanceof Element ? target.closest<HTMLElement>("[data-tip], [data-help]") : null;
    tip.hidden = source === null;
    if (source === null) return;
    tip.textContent = source.dataset.tip ?? source.dataset.help ?? "";
    // The tip is measured at the left edge, where it has room for its full width.
    tip.style.left = "0";
    const left = Math.min(clientX + GAP, document.documentElement.clientWidth - tip.offsetWidth);
    tip.style.left = `${Math.max(left, 0)}px`;
    tip.style.top = `${Math.max(clientY - GAP - tip.offsetHeight, 0)}px`;
  }
  const hide = (): void => {
    tip.hidden = true;
  };
  addEventListener("pointermove", follow);
  addEventListener("pointerdown", follow);
  addEventListener("keydown", hide);
  addEventListener("scroll", hide, { capture: true });
}
