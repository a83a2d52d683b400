// Latency and throughput against message size as an SVG: a pair of log-log panels for each device.
import { sizeName } from './rows.mjs';

const panel = { width: 340, height: 190, left: 70, top: 70, across: 430, down: 270 };
const styles = [
  { colour: '#0072b2', dashes: 'none' },
  { colour: '#333333', dashes: '6 4' },
  { colour: '#d55e00', dashes: '2 3' },
];
const titles = {
  'chart-latency': 'round trip, us (lower is better)',
  'chart-throughput': 'stream, MB/s (higher is better)',
};

const tag = (name, attributes, content) => {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => `${key}="${typeof value === 'number' ? +value.toFixed(1) : value}"`,
  );
  return `<${name} ${pairs.join(' ')}${content === undefined ? '/>' : `>${content}</${name}>`}`;
};
const stroke = ({ colour, dashes }) => ({
  stroke: colour,
  'stroke-width': 2,
  'stroke-dasharray': dashes,
  fill: 'none',
});
const logScale = (low, high, from, to) => (value) =>
  from + ((to - from) * Math.log(value / low)) / Math.log(high / low);

function drawPanel(points, labels, title) {
  const values = points.flatMap(({ figures }) => Object.values(figures).flatMap(({ least, most }) => [least, most]));
  const lowest = Math.floor(Math.log10(Math.min(...values)));
  const highest = Math.floor(Math.log10(Math.max(...values))) + 1;
  const x = logScale(points[0].work.size, points.at(-1).work.size, 0, panel.width);
  const y = logScale(10 ** lowest, 10 ** highest, panel.height, 0);
  const decades = Array.from({ length: highest - lowest + 1 }, (_, index) => 10 ** (lowest + index));
  const series = labels.flatMap((label, index) => {
    const marks = points
      .filter(({ figures }) => figures[label])
      .map(({ work, figures }) => ({ at: x(work.size), ...figures[label] }));
    const { colour } = styles[index];
    return [
      tag('polyline', {
        points: marks.map(({ at, median }) => `${at.toFixed(1)},${y(median).toFixed(1)}`).join(' '),
        ...stroke(styles[index]),
      }),
      ...marks.map(({ at, least, most }) => tag('line', { x1: at, x2: at, y1: y(least), y2: y(most), stroke: colour })),
      ...marks.map(({ at, median }) => tag('circle', { cx: at, cy: y(median), r: 3, fill: colour })),
    ];
  });
  return [
    tag('text', { y: -14, 'font-weight': 'bold' }, title),
    ...decades.map((value) => tag('line', { x2: panel.width, y1: y(value), y2: y(value), stroke: '#dddddd' })),
    ...decades.map((value) =>
      tag('text', { x: -10, y: y(value) + 4, 'text-anchor': 'end' }, value.toLocaleString('en')),
    ),
    ...points.map(({ work }) =>
      tag('text', { x: x(work.size), y: panel.height + 20, 'text-anchor': 'middle' }, sizeName(work.size)),
    ),
    ...series,
  ].join('\n');
}

/** @param {import('./tables.mjs').Summary[]} rows */
export function drawChart(rows) {
  const charted = rows.filter((row) => row.charted);
  const devices = [...new Set(charted.map(({ device }) => device))];
  const labels = [
    ...new Set(charted.flatMap(({ comparisons }) => comparisons.flatMap(({ ours, beside }) => [ours, beside]))),
  ];
  const panels = devices.flatMap((device, line) =>
    Object.entries(titles).map(([id, title], column) => {
      const points = charted.filter((row) => row.device === device && row.id === id);
      const transform = `translate(${panel.left + column * panel.across} ${panel.top + line * panel.down})`;
      return tag('g', { transform }, points.length > 0 ? drawPanel(points, labels, `${device}: ${title}`) : '');
    }),
  );
  const legend = labels.flatMap((label, index) => {
    const left = panel.left + index * 130;
    return [
      tag('line', { x1: left, x2: left + 30, y1: 20, y2: 20, ...stroke(styles[index]) }),
      tag('text', { x: left + 38, y: 24 }, label),
    ];
  });
  const [width, height] = [2 * panel.across + 20, devices.length * panel.down + 30];
  const content = [
    '<title>Latency and throughput against message size, on software RDMA devices</title>',
    tag('rect', { width, height, fill: 'white' }),
    tag(
      'text',
      { x: width - 40, y: 24, 'text-anchor': 'end', fill: '#555555' },
      'Software devices in User-Mode Linux, not cards',
    ),
    ...legend,
    ...panels,
  ];
  const frame = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${width} ${height}`,
    'font-family': 'sans-serif',
    'font-size': 13,
  };
  return `${tag('svg', frame, `\n${content.join('\n')}\n`)}\n`;
}
