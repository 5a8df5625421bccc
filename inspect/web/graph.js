// The jobs and their edges, from top to bottom, with a band for each stage.

import { find, get } from "./api.js";
import { h, svg } from "./dom.js";
import { chips, dim, href, hue, note, panel, split, systemLink, time } from "./parts.js";

/**
 * @import {Edge, Graph, Job, Reason} from "./api.js"
 * @typedef {{job: Job, row: number, column: number, x: number, y: number}} Box
 */

const box = { width: 208, height: 44 };
const gap = { x: 18, y: 34, stage: 30, edge: 16 };

/** @type {import("./parts.js").Page} */
export async function graph(params) {
	const [g, systems, frame] = await Promise.all([get("graph"), get("systems"), find("frames", "last")]);
	const jobs = g.stages.flat();
	if (jobs.length === 0) return [note("The world has no systems.")];
	const chosen = jobs.find((job) => String(job.id) === params.get("job")) ?? jobs.find((job) => job.id === g.edges[0]?.to) ?? jobs[0];
	const critical = new Set(frame?.runs.filter((run) => run.critical).map((run) => run.job));
	// A fixed-step job may run several times in an update.
	const costs = new Map(systems.flatMap((system) => system.jobs.map((job) => [job.id, job.elapsedNs / (system.updates || 1)])));
	return [split(
		panel("Dependencies", [
			h("span", { class: "legend critical" }, "critical path"),
			h("a", { class: "button", href: "api/graph.dot", download: "weft-jobs.dot" }, "Save as DOT"),
		], h("div", { class: "scroll drawing" }, draw(g, chosen, critical, costs))),
		details(g, chosen))];
}

/**
 * Puts each job in the row below the last that it waits for, and under that one if there is room.
 * @param {Graph} g
 */
function layOut(g) {
	/** @type {Map<number, Box>} */
	const boxes = new Map();
	const leaders = Map.groupBy(g.edges, (edge) => edge.to);
	let top = 0 in g.manual ? gap.stage : 0;
	const bands = g.stages.map((stage) => {
		const taken = new Set();
		let rows = 0;
		for (const job of stage) {
			const above = (leaders.get(job.id) ?? []).flatMap((edge) => boxes.get(edge.from) ?? []).sort((a, b) => b.row - a.row).at(0);
			const row = above ? above.row + 1 : 0;
			let column = above?.column ?? 0;
			while (taken.has(`${row} ${column}`)) column++;
			taken.add(`${row} ${column}`);
			rows = Math.max(rows, row + 1);
			boxes.set(job.id, { job, row, column, x: gap.edge + column * (box.width + gap.x), y: top + gap.edge + row * (box.height + gap.y) });
		}
		const band = { y: top, height: rows * (box.height + gap.y) - gap.y + 2 * gap.edge };
		top += band.height + gap.stage;
		return band;
	});
	return { boxes, bands, width: Math.max(...[...boxes.values()].map((b) => b.x)) + box.width + gap.edge, height: top - gap.stage };
}

/** @param {string} text @param {number} most */
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** @param {Graph} g @param {Job} chosen @param {Set<number>} critical @param {Map<number, number>} costs the time of each job in an update */
function draw(g, chosen, critical, costs) {
	const { boxes, bands, width, height } = layOut(g);
	return svg("svg", { width, height, role: "group", "aria-label": "The graph of jobs" },
		svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" }, svg("path", { d: "M0 0 8 4 0 8z" })),
		bands.map((band, i) => svg("g", { class: "band" },
			svg("rect", { y: band.y, width: "100%", height: band.height, rx: 8 }),
			(i > 0 || i in g.manual) && svg("text", { x: gap.edge, y: band.y - 11 }, i in g.manual ? `${g.manual[i]}: manual, runs when it is called` : "↓ sync point"))),
		g.edges.filter((edge) => !edge.implied).map((edge) => {
			const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
			return from && to && arrow(edge, from, to, edge.from === chosen.id || edge.to === chosen.id);
		}),
		[...boxes.values()].map(({ job, x, y }) =>
			svg("a", {
				href: href("graph", { job: job.id }), class: critical.has(job.id) ? "node critical" : "node", style: hue(job.id),
				"data-row": true, "aria-current": job === chosen && "true",
			},
			svg("title", {}, `${job.system}: ${job.name}`),
			svg("rect", { x, y, ...box, rx: 7 }),
			svg("circle", { cx: x + 14, cy: y + 15, r: 4.5 }),
			svg("text", { x: x + 25, y: y + 19, class: "name" }, shorten(job.system, 20)),
			svg("text", { x: x + 25, y: y + 35 }, shorten(job.name, 20)),
			svg("text", { x: x + box.width - 9, y: y + 35, "text-anchor": "end" }, job.runs > 0 && time(costs.get(job.id) ?? 0)))));
}

/** @param {Edge} edge @param {Box} from @param {Box} to @param {boolean} lit */
function arrow(edge, from, to, lit) {
	const inset = 36;
	const [x0, y0, x1, y1] = [from.x + inset, from.y + box.height, to.x + inset, to.y - 1];
	const data = [...new Set(edge.reasons.map((reason) => reason.data))].join(", ");
	// An edge that skips rows goes down the gap beside its job, clear of the boxes.
	const side = from.x + box.width + gap.x / 2;
	const d = to.row === from.row + 1
		? `M${x0} ${y0}C${x0} ${y0 + 16} ${x1} ${y0 + 4} ${x1} ${y1 - 6}V${y1}`
		: `M${from.x + box.width} ${y0 - box.height / 2}H${side}V${y1 - 26}H${to.x + box.width - 14}V${y1}`;
	return svg("g", { class: lit ? "edge lit" : "edge" },
		svg("title", {}, data),
		svg("path", { d, "marker-end": "url(#arrow)" }),
		from.column === to.column && to.row === from.row + 1 && svg("text", { x: x1 + 9, y: y1 - 7 }, shorten(data, 24)));
}

/** @param {Graph} g @param {Job} job */
function details(g, job) {
	const jobs = new Map(g.stages.flat().map((other) => [other.id, other]));
	/** @param {"from" | "to"} own @param {"from" | "to"} far @param {string} none */
	const list = (own, far, none) => {
		const edges = g.edges.filter((edge) => edge[own] === job.id);
		return edges.length === 0 ? note(none) : h("ul", { class: "items" }, edges.map((edge) =>
			h("li", {},
				h("a", { href: href("graph", { job: edge[far] }) }, jobs.get(edge[far])?.system), " ", dim(jobs.get(edge[far])?.name ?? ""),
				edge.implied && dim(" · implied by other edges"),
				[...Map.groupBy(edge.reasons, (reason) => reason.data).values()].map((reasons) => explain(reasons, own === "from")))));
	};
	const access = Object.entries({ Reads: job.reads, Writes: job.writes, Watches: job.watches }).filter(([, names]) => names.length > 0);
	return [
		panel(job.name, [dim(`${job.mode} job of`), systemLink(job.system)],
			h("dl", { class: "facts" }, access.map(([verb, names]) => [h("dt", {}, verb), h("dd", {}, chips(names))]))),
		panel("Waits for", undefined, list("to", "from", job.mode === "exclusive" ? "Everything before it: it has the world to itself." : "No job of its stage.")),
		panel("Holds up", undefined, list("from", "to", job.mode === "exclusive" ? "Everything after it." : "No job of its stage.")),
	];
}

/** Words the reasons of an edge that are about one piece of data. @param {Reason[]} reasons @param {boolean} isFrom */
function explain(reasons, isFrom) {
	const most = 3;
	const { data, fromWrites, toWrites } = reasons[0];
	const [own, other] = isFrom ? [fromWrites, toWrites] : [toWrites, fromWrites];
	const where = reasons.filter((reason) => reason.archetype.length > 0);
	return h("div", { class: "reason" },
		h("b", {}, data), own && other ? ": both write it" : own ? ": this job writes it, that one reads it" : ": that job writes it, this one reads it",
		where.slice(0, most).map((reason) => h("div", { class: "dim" }, `in {${reason.archetype.join(", ")}}`)),
		where.length > most && h("div", { class: "dim" }, `and in ${where.length - most} more`));
}
