// The next question can be on the page before the second half of a double click on a Once.
// Only the browser knows that it is the second half, so it is dropped here.
if (!document.rqnbDoubleClick) {
  document.rqnbDoubleClick = true;
  let pressed = null;
  document.addEventListener("click", (event) => {
    if (event.detail > 1) {
      if (pressed) event.stopPropagation();
      return;
    }
    const once = (pressed = event.target.closest(".rqnb-once"));
    if (!once) return;
    // The button is about to give way to its twin, which takes over the focus.
    const observer = new MutationObserver(() => {
      const twin = once.querySelector("button");
      if (!twin || twin === event.target) return;
      observer.disconnect();
      if ([document.body, event.target].includes(document.activeElement)) {
        twin.focus({ preventScroll: true });
      }
    });
    observer.observe(once, { childList: true });
  }, true);
}
