// The polygons of a GeoJSON text.
import type { Point } from "../src/spanfill.js";

export interface GeoJson {
  /** The polygons of each feature that has any. */
  features: Point[][][][];
  /** Points and lines, which have no area. */
  skipped: number;
  /** QuPath's coordinates are pixels; everyone else's have north up. */
  yDown: boolean;
}

type Json = Record<string, unknown>;

const NO_AREA = ["point", "multipoint", "linestring", "multilinestring"];
const MOST_NESTING = 100;
const RECORD_SEPARATOR = "\x1e";

/** One value, or a sequence of them: on a line each, or each after a record separator. */
function parseValues(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (whole) {
    const separated = text.includes(RECORD_SEPARATOR);
    const records = text.split(separated ? RECORD_SEPARATOR : /\r\n?|\n/);
    const values = [];
    for (const [index, record] of records.entries()) {
      try {
        if (record.trim()) values.push(JSON.parse(record));
      } catch (error) {
        if (!values.length) throw whole;
        throw new Error(
          `${separated ? `record ${index}` : `line ${index + 1}`}: ${(error as Error).message}`,
        );
      }
    }
    return values;
  }
}

function arrayAt(value: unknown, place: string): unknown[] {
  if (!Array.isArray(value)) throw new Error(`${place} is not an array`);
  return value;
}

function readPolygon(value: unknown, place: string): Point[][] {
  return arrayAt(value, place).map((ring, i) => {
    const points = arrayAt(ring, `${place}[${i}]`);
    const bad = points.findIndex(
      (p) => !Array.isArray(p) || !Number.isFinite(p[0]) || !Number.isFinite(p[1]),
    );
    if (bad >= 0) throw new Error(`${place}[${i}][${bad}] is not a pair of finite numbers`);
    return points as Point[];
  });
}

export function readGeoJson(text: string): GeoJson {
  const found: GeoJson = { features: [], skipped: 0, yDown: false };

  /** Adds to `polygons` inside a feature; outside one, each geometry is a feature. */
  function visit(value: unknown, place: string, depth: number, polygons?: Point[][][]): void {
    if (depth > MOST_NESTING) throw new Error(`it is nested more than ${MOST_NESTING} deep`);
    if (value === null || value === undefined) return;
    if (Array.isArray(value))
      return value.forEach((item, i) => visit(item, `${place}[${i}]`, depth + 1, polygons));

    const { type, coordinates, features, geometry, geometries, properties } = value as Json;
    const kind = typeof type === "string" ? type.trim().toLowerCase() : "";
    const own = polygons ?? [];
    if (kind === "featurecollection")
      visit(arrayAt(features, `${place}.features`), `${place}.features`, depth + 1);
    else if (kind === "feature") visit(geometry, `${place}.geometry`, depth + 1, own);
    else if (kind === "geometrycollection") visit(geometries, `${place}.geometries`, depth + 1, own);
    else if (kind === "polygon") own.push(readPolygon(coordinates, `${place}.coordinates`));
    else if (kind === "multipolygon")
      arrayAt(coordinates, `${place}.coordinates`).forEach((polygon, i) =>
        own.push(readPolygon(polygon, `${place}.coordinates[${i}]`)),
      );
    else if (NO_AREA.includes(kind)) found.skipped++;
    else
      throw new Error(
        `${place} is not GeoJSON: ${typeof type === "string" ? `its type is "${type.slice(0, 40)}"` : "it has no type"}`,
      );

    found.yDown ||= (properties as Json | undefined)?.objectType !== undefined;
    if (!polygons && own.length) found.features.push(own);
  }

  visit(parseValues(text), "$", 0);
  return found;
}
