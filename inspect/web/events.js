// Events, observers, relationships, joins and indexes.

import { get } from "./api.js";
import { h } from "./dom.js";
import { count, dim, panel, table, time } from "./parts.js";

/** @param {string[]} names */
const list = (names) => (names.length > 0 ? names.join(", ") : dim("no system"));

/** @type {import("./parts.js").Page} */
export async function events() {
	const [channels, observers, relations, joins, indexes, spatial] = await Promise.all([
		get("events"), get("observers"), get("relations"), get("joins"), get("indexes"), get("neighbours"),
	]);
	return [
		panel("Events", undefined, table(channels, "No system sends or receives events.", {
			Type: (c) => h("code", {}, c.name),
			From: (c) => list(c.senders),
			To: (c) => list(c.receivers),
			"#Sent": (c) => count(c.sent),
			"#Held for a reader": (c) => count(c.held),
		})),
		panel("Observers", undefined, table(observers, "The world has no observers.", {
			Name: (o) => o.name,
			Trigger: (o) => h("code", {}, o.trigger),
			"#Calls": (o) => count(o.calls),
			"#Entities": (o) => count(o.entities),
			"#Time": (o) => time(o.timeNs),
		})),
		panel("Relationships", relations.length > 0 && dim("An entity’s own links are on its page"), table(relations, "The world has no relationships.", {
			Type: (r) => h("code", {}, r.name),
			"Targets of a source": (r) => (r.exclusive ? "one" : "many"),
			"When a target dies": (r) => (r.cascade ? "its sources die too" : "the link goes"),
			"#Links": (r) => count(r.links),
		})),
		panel("Joins", undefined, table(joins, "No system or observer has a join.", {
			Field: (j) => h("code", {}, j.field),
			Through: (j) => h("code", {}, j.link),
			Tags: (j) => [j.up && "up", j.optional && "optional", j.without && "without"].filter(Boolean).join(", ") || dim("none"),
			"#Entities that its query matches": (j) => count(j.matches),
		})),
		panel("Indexes by key", undefined, table(indexes, "The world has no indexes by key.", {
			Key: (x) => h("code", {}, x.key),
			"Read by": (x) => list(x.readers),
			"#Entities": (x) => (x.built ? count(x.entities) : dim("not used yet")),
			"#Keys": (x) => (x.built ? count(x.keys) : ""),
			"#Shared keys": (x) => (x.built ? count(x.shared) : ""),
		})),
		panel("Spatial indexes", spatial.length > 0 && dim("As each was last built"), table(spatial, "No system or observer searches for neighbours.", {
			Field: (x) => h("code", {}, x.field),
			Position: (x) => h("code", {}, x.position),
			"#Entities": (x) => count(x.entities),
			"#Cell width": (x) => (x.cell > 0 ? String(Number(x.cell.toPrecision(4))) : dim("not built yet")),
		})),
	];
}
