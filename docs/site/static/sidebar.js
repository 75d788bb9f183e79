// The list of pages is taller than a laptop's screen, and would otherwise open at its top on every page.
addEventListener("DOMContentLoaded", () => {
  const list = document.querySelector(".sidebar-scroll");
  const current = list.querySelector(".current-page");
  const below = current ? current.getBoundingClientRect().top - list.getBoundingClientRect().top : 0;
  if (below > list.clientHeight * 0.75) list.scrollTo({ top: below - list.clientHeight / 2, behavior: "instant" });
});
