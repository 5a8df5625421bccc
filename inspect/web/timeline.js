// One frame, worker by worker, and what each job waited for.

import { find, get } from "./api.js";
import { h } from "./dom.js";
import { count, dim, href, hue, note, panel, percent, plural, rowLink, table, tiles, time, turn } from "./parts.js";

/** @import {Frame, FrameSummary, Interval, Run} from "./api.js" */

/** The frame that was picked, which stays here after the world has dropped it. @type {Frame | undefined} */
let held;

/** @param {Interval} interval */
const length = (interval) => interval.endNs - interval.startNs;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @type {import("./parts.js").Page} */
export async function timeline(params, status) {
	const picked = params.get("frame");
	const [frames, fetched] = await Promise.all([get("frames"), find("frames", picked ?? "last")]);
	const frame = fetched ?? (String(held?.number) === picked ? held : undefined);
	held = frame;
	const current = frame?.number ?? Infinity;
	const link = (/** @type {FrameSummary | undefined} */ f) => f !== undefined && href("timeline", { frame: f.number });
	const history = panel("Recent frames", [
		status.level === "off" ? dim("Recording is off") : status.state === "running" && dim("Pause to go through them"),
		turn("prev", link(frames.findLast((f) => f.number < current)), "← Earlier"),
		turn("next", link(frames.find((f) => f.number > current)), "Later →"),
		h("a", { class: "button", href: href("timeline") }, "Latest"),
		h("a", { class: "button", href: "api/trace.json", download: "weft-trace.json" }, "Save for Perfetto"),
	], chart(frames, current));
	if (!frame) return [history, note(picked ? "That frame is no longer kept." : "No frame has been recorded yet.")];
	return [
		tiles({
			[frame.group === "world" ? `Frame at tick ${count(frame.tick)}` : `Update of ${frame.group}`]: time(frame.durationNs),
			"Critical path": time(sum(frame.runs.filter((run) => run.critical).map(length))),
			"Sync points": time(sum(frame.syncs.map(length))),
			"Workers idle": percent(sum(frame.idleNs) / (frame.idleNs.length * frame.durationNs || 1)),
		}),
		history,
		panel("Workers", [h("span", { class: "legend critical" }, "critical path"), h("span", { class: "legend help" }, "help with a job’s loop"), h("span", { class: "legend sync" }, "sync point")], lanes(frame)),
		h("div", { class: "split" }, runs(frame), syncs(frame)),
	];
}

/** @param {FrameSummary[]} frames @param {number} current */
function chart(frames, current) {
	// A rare slow frame is cut off, so that it does not flatten the others.
	const sorted = frames.map((f) => f.durationNs).sort((a, b) => a - b);
	const top = 1.6 * sorted[Math.floor(0.9 * sorted.length)] || 1;
	return h("div", { class: "history", "aria-hidden": "true" }, frames.map((f) =>
		h("a", {
			href: href("timeline", { frame: f.number }), tabindex: -1, title: `tick ${count(f.tick)}: ${time(f.durationNs)}`,
			class: f.number === current ? "current" : f.durationNs > top && "slow",
		}, h("span", { style: `height: ${Math.min(100, (100 * f.durationNs) / top)}%;` }))));
}

/** @param {Frame} frame */
function lanes(frame) {
	const part = (/** @type {number} */ ns) => ns / (frame.durationNs || 1);
	const across = (/** @type {Interval} */ i) => `left: ${100 * part(i.startNs)}%; width: ${100 * part(length(i))}%;`;
	const stays = (/** @type {number} */ worker) => frame.runs.flatMap((run) => run.spans.filter((s) => s.worker === worker).map((s) =>
		h("span", {
			class: run.critical ? "span critical" : "span", style: across(s) + hue(run.job),
			title: `${run.system}: ${run.name}\n${time(length(s))}${s.chunks > 0 ? `, ${plural(s.chunks, "chunk")}` : ""}`,
		}, part(length(s)) > 0.04 && run.system)));
	// A helper does not know whose loop it is, but if one job alone was running, it is that job's.
	const help = (/** @type {number} */ worker) => frame.help.filter((s) => s.worker === worker).map((s) => {
		const [run, rival] = frame.runs.filter((r) => r.startNs <= s.startNs && s.endNs <= r.endNs);
		const owner = rival ? undefined : run;
		return h("span", {
			class: "span help", style: across(s) + (owner ? hue(owner.job) : "--tint: var(--dim);"),
			title: `help with a loop${owner ? ` of ${owner.system}` : ""}\n${time(length(s))}`,
		}, part(length(s)) > 0.04 && owner?.system);
	});
	return h("div", { class: "lanes" },
		h("span", {}),
		h("div", { class: "axis" }, [0, 1, 2, 3, 4].map((i) => h("span", {}, i === 0 ? "0" : time((frame.durationNs * i) / 4)))),
		frame.idleNs.map((idle, worker) => [
			h("div", { class: "worker" }, `Worker ${worker}`, dim(`${percent(part(idle))} idle`)),
			h("div", { class: "lane" }, help(worker), stays(worker), frame.syncs.map((s) =>
				h("span", { class: "sync", style: across(s), title: `sync point: ${time(length(s))}, ${plural(s.commands, "command")}` }))),
		]));
}

/** @param {Frame} frame */
function runs(frame) {
	const leader = (/** @type {Run} */ run) => frame.runs.find((other) => other.job === run.waitedFor);
	return panel("Jobs", undefined, table(frame.runs, "No job ran in this frame.", {
		Job: (run) => [
			h("span", { class: run.critical ? "swatch critical" : "swatch", style: hue(run.job), title: run.critical && "on the critical path" }),
			rowLink(href("graph", { job: run.job }), false, run.system), " ", dim(run.name),
		],
		"#Took": (run) => time(length(run)),
		"Waited for": (run) => leader(run)?.system ?? dim(run.stage === 0 ? "nothing" : "a sync point"),
		"#Then for a worker": (run) => time(run.startNs - run.readyNs),
	}));
}

/** @param {Frame} frame */
const syncs = (frame) => panel("Sync points", undefined, table(frame.syncs, "This frame had none.", {
	After: (sync) => frame.runs.findLast((run) => run.stage === sync.stage)?.system ?? dim("no job"),
	"#Commands": (sync) => count(sync.commands),
	"#Took": (sync) => time(length(sync)),
	"#Workers stalled": (sync) => time(sync.stallNs),
}));
