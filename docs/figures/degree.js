// Lesson 9: a polynomial's degree, against its training and test error.
import { chart } from "./chart.js";
import { fixed, layout, slider } from "./controls.js";
import { wave } from "./data.js";
import { dot, leastSquares, mse, range } from "./maths.js";

export function draw(box) {
  const { charts, controls, report } = layout(box, "The curve is fitted to the solid points. The hollow ones are the test.");
  const plot = chart(charts, {
    title: "Training points, test points, and a polynomial",
    x: { label: "x", from: -1.05, to: 1.05, ticks: [-1, 0, 1] },
    y: { label: "y", from: -2.5, to: 2.5, ticks: [-2, 0, 2] },
  });
  const { train, test } = wave;
  const degree = slider(controls, "Degree", { min: 0, max: train.x.length - 1, value: 1 }, update);

  function update() {
    const powers = (x) => Array.from({ length: degree.valueAsNumber + 1 }, (_, power) => x ** power);
    const w = leastSquares(train.x.map(powers), train.y);
    const rmse = ({ x, y }) => fixed(Math.sqrt(mse(x.map(powers), y, w)));
    plot.show(
      plot.line(range(240, -1.05, 1.05).map((x) => [x, dot(powers(x), w)]), "fit"),
      train.x.map((x, i) => plot.dot([x, train.y[i]], "point")),
      test.x.map((x, i) => plot.dot([x, test.y[i]], "hollow")),
    );
    report({ degree: degree.value, "training RMSE": rmse(train), "test RMSE": rmse(test) });
  }
  update();
}
