// Lesson 8: drag one point, and watch how far it pulls the line.
import { chart } from "./chart.js";
import { fixed, layout } from "./controls.js";
import { tidy } from "./data.js";
import { centred, dot, fitLine } from "./maths.js";

export function draw(box) {
  const { charts, report } = layout(box, "Drag the ringed point, or select it and use the arrow keys. The dashed line ignores it.");
  const plot = chart(charts, {
    title: "Nine fixed points, one loose point, and the least-squares line",
    x: { label: "x", from: 0, to: 12, ticks: [0, 3, 6, 9, 12] },
    y: { label: "y", from: 0, to: 10, ticks: [0, 5, 10] },
  });
  const loose = [3, 8];
  const across = ([b, w]) => [0, 12].map((at) => [at, w * at + b]);
  const without = fitLine(tidy.x, tidy.y);

  function update() {
    const x = [...tidy.x, loose[0]];
    const [b, w] = fitLine(x, [...tidy.y, loose[1]]);
    const offsets = centred(x);
    const fitted = w * loose[0] + b;
    plot.show(
      plot.line(across(without), "truth"),
      plot.line([loose, [loose[0], fitted]], "ring"),
      plot.line(across([b, w]), "fit"),
      tidy.x.map((at, i) => plot.dot([at, tidy.y[i]], "point")),
    );
    report({
      slope: fixed(w),
      "slope without it": fixed(without[1]),
      "its leverage": fixed(1 / x.length + offsets.at(-1) ** 2 / dot(offsets, offsets)),
      "its residual": fixed(loose[1] - fitted),
    });
  }

  plot.handle("The loose point", loose, [0.5, 0.5], update);
  update();
}
