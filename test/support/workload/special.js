// Capped, clustered and time-series collections, with writes to them.
import { Decimal128, Double, Long } from "mongodb";
import { FIFTY_YEARS } from "./ddl.js";
import { randomDocument, randomId } from "./documents.js";
import { deleteOne, insertDocuments, insertMany, update } from "./writes.js";

async function capped(workload) {
  const place = workload.place("ring");
  await place.ensure({ capped: true, size: 16_384, max: 12 });
  return insertMany(workload, place, workload.random.between(1, 6));
}

async function convertToCapped(workload) {
  const place = workload.place("converted");
  await place.drop();
  await insertMany(workload, place);
  await place.db.command({ convertToCapped: place.name, size: 8192 });
  await insertMany(workload, place, 3);
  return true;
}

/** When a fractional or very large number is repeated as a key, the server fails with "KeyString format error". */
function isSafeClusterKey(id) {
  if (typeof id === "number") return Number.isInteger(id);
  return ![Decimal128, Double, Long].some((type) => id?.constructor === type);
}

async function clustered(workload) {
  const place = workload.place("clustered");
  await place.ensure({ clusteredIndex: { key: { _id: 1 }, unique: true } });
  const { random } = workload;
  const ids = random.list(2, 4, () => randomId(random)).filter(isSafeClusterKey);
  const documents = [workload.steps, ...ids].map((id) => randomDocument(random, place.remember(id)));
  const inserted = await insertDocuments(place, documents);
  await deleteOne(workload, place);
  await update(workload, place, "$currentDate");
  return inserted;
}

async function timeSeriesPlace(workload) {
  const place = workload.place("metrics");
  await place.ensure({ timeseries: { timeField: "at", metaField: "sensor" }, expireAfterSeconds: FIFTY_YEARS });
  return place;
}

function measure({ random, steps }, { collection }, sensor) {
  const measurements = random.list(1, 6, (index) => ({
    _id: steps * 10 + index,
    at: new Date(1.75e12 + steps * 1000 + index),
    sensor,
    level: random.chance(0.9) ? new Double(random.below(50)) : random.pick(["high", null, 7, { peak: 1 }]),
  }));
  return collection.insertMany(measurements);
}

async function timeSeries(workload) {
  const place = await timeSeriesPlace(workload);
  const sensor = { id: workload.random.below(3) };
  // The second write goes to a bucket that is already there, and is logged as a diff.
  await measure(workload, place, sensor);
  return measure(workload, place, sensor);
}

async function timeSeriesChange(workload) {
  const place = await timeSeriesPlace(workload);
  const id = workload.random.below(3);
  await measure(workload, place, { id });
  if (workload.random.chance(0.5)) return place.collection.deleteMany({ "sensor.id": id });
  return place.collection.updateMany({ "sensor.id": id }, { $set: { "sensor.site": workload.steps } });
}

export const SPECIAL = [
  { kind: "capped", weight: 8, act: capped },
  { kind: "convertToCapped", weight: 1.5, act: convertToCapped },
  { kind: "clustered", weight: 6, act: clustered, since: "5.3" },
  { kind: "timeSeries", weight: 8, act: timeSeries },
  { kind: "timeSeriesChange", weight: 2, act: timeSeriesChange, since: "5.1" },
];
