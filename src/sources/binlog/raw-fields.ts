import { collationById, displayText } from "../../formats/binlog/charsets.js";
import { type Event, EventType } from "../../formats/binlog/event.js";
import { parseIncident, parseRotate, parseXaPrepare } from "../../formats/binlog/events/control.js";
import { parseGtid, parseMariadbGtid, parsePreviousGtids } from "../../formats/binlog/events/gtid.js";
import { parseQuery, parseRowsQuery } from "../../formats/binlog/events/query.js";
import { gtidText } from "../../formats/binlog/gtid-set.js";
import { parseTableMap, tableIdOf } from "../../formats/binlog/rows/table-map.js";
import { holdsPassword } from "../../formats/ddl/schema.js";
import { roleOf } from "./kinds.js";

export function isSecret(event: Event): boolean {
  const query = roleOf(event.type) === "query" ? parseQuery(event) : undefined;
  return query !== undefined && holdsPassword(query.sql, query.context);
}

/** What a person would look for in an event. Its bytes hold the rest. */
export function fieldsOf(event: Event): object {
  const role = roleOf(event.type);
  if (role === "rows") return { tableId: tableIdOf(event) };
  if (role === "gtid") {
    const { gtid } = event.type === EventType.mariadbGtid ? parseMariadbGtid(event) : parseGtid(event);
    return { gtid: gtid && gtidText(gtid) };
  }
  if (role === "query") {
    const { sql, context } = parseQuery(event);
    return {
      database: context.database,
      sql: displayText(sql, collationById(context.collations?.client ?? 0)?.charset),
    };
  }
  switch (event.type) {
    case EventType.tableMap: {
      const { id, database, name } = parseTableMap(event);
      return { tableId: id, database, table: name };
    }
    case EventType.rowsQuery:
    case EventType.annotateRows:
      return { sql: parseRowsQuery(event).toString() };
    case EventType.previousGtids:
    case EventType.gtidList:
      return { gtids: parsePreviousGtids(event).toString() };
    case EventType.formatDescription:
      return { serverVersion: event.format.serverVersion };
    case EventType.rotate:
      return parseRotate(event);
    case EventType.xaPrepare:
      return parseXaPrepare(event);
    case EventType.incident:
      return parseIncident(event);
    default:
      return {};
  }
}
