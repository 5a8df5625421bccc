// The JSON API, and the shapes of its answers.

/**
 * @typedef {{state: "running" | "paused", tick: number, entities: number, workers: number, level: string, editable: boolean, started: string}} Status
 * @typedef {{runs: number, elapsedNs: number, busyNs: number}} Times
 * @typedef {{entities: number, chunks: number, utilisation: number, bytes: number}} Storage
 * @typedef {Times & {id: number, system: string, name: string, mode: string, reads: string[], writes: string[], watches: string[]}} Job
 * @typedef {Times & Storage & {name: string, group: string, enabled: boolean, jobs: Job[], skipped: number, updates: number}} System
 * @typedef {{archetype: string[], data: string, fromWrites: boolean, toWrites: boolean}} Reason
 * @typedef {{from: number, to: number, reasons: Reason[], implied: boolean}} Edge
 * @typedef {{stages: Job[][], edges: Edge[], manual: Record<number, string>}} Graph
 * @typedef {{startNs: number, endNs: number}} Interval
 * @typedef {Interval & {worker: number, chunks: number}} Span
 * @typedef {Interval & {job: number, system: string, name: string, stage: number, waitedFor: number, readyNs: number, critical: boolean, spans: Span[]}} Run
 * @typedef {Interval & {stage: number, commands: number, stallNs: number}} Sync
 * @typedef {{number: number, tick: number, group: string, durationNs: number}} FrameSummary
 * @typedef {FrameSummary & {runs: Run[], syncs: Sync[], help: Span[], idleNs: number[]}} Frame
 * @typedef {{archetype: string, first: string, entities: number}} Chunk
 * @typedef {{job: string, tick: number, cause: string, component: string, writer: string, line: string, chunks: Chunk[]}} Wake
 * @typedef {{system: string, kind: string, deferred: boolean, count: number, skipped: number, timeNs: number}} Change
 * @typedef {Storage & {components: string[], labels: string[], variants: number}} Archetype
 * @typedef {{component: string, label: string, shared: boolean, values: number, chunks: number, excess: number}} Fragmenter
 * @typedef {{fault: string, systems: string[], components: string[], lines: string[], message: string}} Finding
 * @typedef {{name: string, links: number, exclusive: boolean, cascade: boolean}} Relation
 * @typedef {{key: string, built: boolean, entities: number, keys: number, shared: number, readers: string[]}} Index
 * @typedef {{field: string, position: string, entities: number, cell: number}} SpatialIndex
 * @typedef {{field: string, link: string, up: boolean, optional: boolean, without: boolean, matches: number}} Join
 * @typedef {{latest: {message: string, count: number, tick: number}[], dropped: number}} Failures
 * @typedef {{name: string, trigger: string, calls: number, entities: number, timeNs: number}} Observer
 * @typedef {{name: string, sent: number, held: number, senders: string[], receivers: string[]}} Channel
 * @typedef {{total: number, hints: string[], offset: number, entities: {id: string, name: string, components: string[], labels: string[]}[]}} EntityPage
 * @typedef {{path: string, type: string, value: string, editable: boolean}} Field
 * @typedef {{name: string, label: string, kind: string, enabled: boolean, length: number, truncated: boolean, fields: Field[]}} Component
 * @typedef {{relation: string, role: string, entity: string, name: string, truncated: boolean, fields: Field[]}} Link
 * @typedef {{id: string, name: string, components: Component[], links: Link[], moreLinks: string[]}} Entity
 * @typedef {{entity: string, name: string, type: string, field: string, before: string, after: string}} Difference
 * @typedef {{marked?: number, compared?: number, rewound: boolean, total: number, hints: string[], differences: Difference[]}} Diff
 *
 * @typedef {{
 *   status: Status | {state: "idle"}, systems: System[], graph: Graph, frames: FrameSummary[], wakes: Wake[], changes: Change[],
 *   archetypes: Archetype[], fragmenters: Fragmenter[], findings: Finding[], entities: EntityPage, diff: Diff,
 *   relations: Relation[], joins: Join[], indexes: Index[], neighbours: SpatialIndex[], observers: Observer[], events: Channel[], errors: Failures,
 * }} Lists
 * @typedef {{frames: Frame, entities: Entity}} Items
 */

/** An answer other than 200. */
export class Refusal extends Error {
	/** @param {number} status @param {string} message */
	constructor(status, message) {
		super(message);
		this.status = status;
	}
}

let reads = new AbortController();

/** Gives up the reads that are under way, so that the program stops working on them. */
export function abandonReads() {
	reads.abort();
	reads = new AbortController();
}

/**
 * The address is relative, so that the inspector works wherever it is mounted.
 * @param {string} method @param {string} path @param {unknown} [body]
 */
export async function send(method, path, body) {
	const response = await fetch(`api/${path}`, { method, body: JSON.stringify(body), signal: method === "GET" ? reads.signal : null });
	const isJSON = response.headers.get("Content-Type") === "application/json";
	if (!response.ok) {
		throw new Refusal(response.status, isJSON ? (await response.json()).error : await response.text());
	}
	return response.json();
}

/**
 * @template {keyof Lists} K
 * @param {K} name @param {Record<string, string>} [params]
 * @returns {Promise<Lists[K]>}
 */
export const get = (name, params) => send("GET", params ? `${name}?${new URLSearchParams(params)}` : name);

/**
 * Returns one frame or entity, or nothing if there is no such thing.
 * @template {keyof Items} K
 * @param {K} list @param {string} id
 * @returns {Promise<Items[K] | undefined>}
 */
export async function find(list, id) {
	try {
		return await send("GET", `${list}/${encodeURIComponent(id)}`);
	} catch (error) {
		if (error instanceof Refusal && (error.status === 404 || error.status === 400)) return undefined;
		throw error;
	}
}
