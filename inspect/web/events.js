// Events, observers and relationships.

import { get } from "./api.js";
import { h } from "./dom.js";
import { count, dim, panel, table, time } from "./parts.js";

/** @param {string[]} names */
const list = (names) => (names.length > 0 ? names.join(", ") : dim("no system"));

/** @type {import("./parts.js").Page} */
export async function events() {
	const [channels, observers, relations] = await Promise.all([get("events"), get("observers"), get("relations")]);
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
	];
}
