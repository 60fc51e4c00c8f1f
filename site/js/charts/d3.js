// The parts of d3 that the charts use. They are bundled with the page, so no figure waits for a library.
export {
  bisectCenter,
  cross,
  greatest,
  group,
  max,
  maxIndex,
  min,
  pairs,
  quantile,
  range,
  sum,
  zip,
} from "d3-array";
export { scaleLinear, scaleLog } from "d3-scale";
export { create, pointer, select } from "d3-selection";
export { line } from "d3-shape";
