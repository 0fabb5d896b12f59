// Loads the script of each figure to play with that the page has.
for (const box of document.querySelectorAll("[data-figure]")) {
  import(`./${box.dataset.figure}.js`).then((figure) => {
    box.replaceChildren();
    figure.draw(box);
  });
}
