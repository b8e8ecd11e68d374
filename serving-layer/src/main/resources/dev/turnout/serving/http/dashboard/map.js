// Countries shaded, and cities as bubbles.
import { byId, chart, colour, countryName, number } from './dom.js';

export async function createMap(onCountry) {
  echarts.registerMap('world', await (await fetch('world.json')).json());
  const map = chart(byId('map'));
  map.on('click', (point) => onCountry(point.data?.country ?? point.name));
  let totals = new Map();

  // ECharts takes a tooltip's text for HTML.
  const tip = (name, count) => `${echarts.format.encodeHTML(name)}: <b>${number(count)}</b> RSVPs`;
  const countryTip = ({ name }) => tip(countryName(name), totals.get(name) ?? 0);

  return (countries, cities, chosen) => {
    totals = new Map(countries.map((row) => [row.country, row.rsvps_count]));
    const most = Math.max(1, ...totals.values());
    const largest = Math.max(1, ...cities.map((row) => row.rsvps_count));
    const shade = (count) => echarts.color.lerp(Math.sqrt(count / most), [colour('low'), colour('accent')]);
    map.setOption({
      tooltip: { confine: true, backgroundColor: colour('card'), borderColor: colour('line'), textStyle: { color: colour('text') } },
      geo: {
        map: 'world',
        aspectScale: 0.86,
        zoom: 1.22,
        tooltip: { show: true, formatter: countryTip },
        itemStyle: { areaColor: colour('land'), borderColor: colour('card'), borderWidth: 0.6 },
        emphasis: { label: { show: false }, itemStyle: { areaColor: colour('muted') } },
        regions: countries.map(({ country, rsvps_count: count }) => ({
          name: country,
          itemStyle: { areaColor: shade(count), borderColor: colour(country === chosen ? 'text' : 'card'), borderWidth: country === chosen ? 1.6 : 0.6 },
        })),
      },
      series: [{
        id: 'cities',
        type: 'scatter',
        coordinateSystem: 'geo',
        symbolSize: (value) => 4 + 24 * Math.sqrt(value[2] / largest),
        itemStyle: { color: colour('warm'), opacity: 0.75, borderColor: colour('card') },
        tooltip: { formatter: ({ name, value }) => tip(name, value[2]) },
        data: cities.filter((row) => row.lat !== null).map((row) => ({ name: row.city, country: row.country, value: [row.lon, row.lat, row.rsvps_count] })),
      }],
    });
  };
}
