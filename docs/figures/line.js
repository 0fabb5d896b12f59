// Lesson 1: drag a line, and watch its squared errors.
import { chart } from "./chart.js";
import { button, fixed, layout } from "./controls.js";
import { practice } from "./data.js";
import { fitLine, mse } from "./maths.js";

export function draw(box) {
  const { charts, controls, report } = layout(box, "Drag either end of the line, or select an end and use the arrow keys.");
  const plot = chart(charts, {
    title: "Seven points, a line, and a square for each error",
    x: { label: "Hours of practice, x", from: -0.2, to: 4.2, ticks: [0, 1, 2, 3, 4] },
    y: { label: "Questions solved, y", from: 0, to: 10, ticks: [0, 2, 4, 6, 8, 10] },
  });
  const { x, y } = practice;
  const X = x.map((value) => [1, value]);
  const best = fitLine(x, y);
  const ends = [[0, 4], [4, 5.5]];

  function update() {
    const [b, w] = [ends[0][1], (ends[1][1] - ends[0][1]) / ends[1][0]];
    plot.show(
      x.map((at, i) => plot.square(at, w * at + b, y[i])),
      plot.line(ends, "fit"),
      x.map((at, i) => plot.dot([at, y[i]], "point")),
    );
    const loss = mse(X, y, [b, w]);
    const remark = loss < mse(X, y, best) + 0.005 ? "No line does noticeably better." : "";
    report({ "w =": fixed(w), "b =": fixed(b), "MSE =": fixed(loss) }, remark);
  }

  const redraws = ends.map((end, i) => plot.handle(`${i ? "Right" : "Left"} end of the line`, end, [0, 0.1], update));
  button(controls, "Show the best line", () => {
    ends.forEach((end) => (end[1] = best[0] + best[1] * end[0]));
    redraws.forEach((redraw) => redraw());
    update();
  });
  update();
}
