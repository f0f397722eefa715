// A stream is the accesses of a loop that move through memory together, at constant distances from each other.

import { type Instruction, ShuffleVectorInst } from "sandbox-ir";
import { addressOf } from "../memory/address.js";
import { accessOf } from "./accesses.js";
import { lanesOf } from "./registers.js";
import type { Strides } from "./strides.js";

interface Member {
  readonly inst: Instruction;
  readonly isWrite: boolean;
  readonly offset: number;
  readonly size: number;
}

export interface Stream {
  /** In bytes, or `UNKNOWN_STRIDE`. */
  readonly stride: number;
  /** In program order. */
  readonly members: Member[];
}

/** A load of what a store wrote a few iterations before. */
export interface Reload {
  readonly load: Instruction;
  readonly store: Instruction;
  readonly iterations: number;
  /** How many stores of the stream lie between the two. */
  readonly storesBetween: number;
  /** The store does not hold all that is loaded, so the load waits until it has reached the cache. */
  readonly stalls: boolean;
  /** It loads just what was stored earlier in the iteration, so the back end uses the stored value. */
  readonly isRedundant: boolean;
}

const SHUFFLE_DEPTH = 3;
/** An older store has reached the cache. */
const RECENT_ITERATIONS = 12;
/** Bounds the pairs that are compared, in a body that was unrolled many times. */
const RECENT_STORES = 32;

export function streamsOf(insts: readonly Instruction[], strides: Strides): Stream[] {
  const streams = new Map<string, Stream>();
  for (const inst of insts) {
    const access = accessOf(inst);
    const stride = access && strides.of(access.pointer);
    if (access === null || stride === null || access.pointer.type.isVector) continue;
    const { dataLayout } = inst;
    const { base, offset, terms } = addressOf(access.pointer, dataLayout);
    const key = `${base.id} ${terms.map(({ value, scale }) => `${value.id}*${scale}`).sort()}`;
    const stream = streams.get(key) ?? { stride, members: [] };
    streams.set(key, stream);
    const size = dataLayout.getTypeStoreSize(access.type);
    stream.members.push({ inst, isWrite: access.isWrite, offset: Number(offset), size });
  }
  return [...streams.values()];
}

/** The bytes that an iteration brings into the cache and does not use, counted in lines. */
export function wastedLines({ stride, members }: Stream, lineBytes: number): number {
  const places = [...new Map(members.map((member) => [member.offset, member])).values()];
  places.sort((a, b) => a.offset - b.offset);
  let used = 0;
  let fetched = 0;
  for (const [index, place] of places.entries()) {
    const toNext = (places[index + 1]?.offset ?? Infinity) - place.offset;
    used += place.size * usedShare(place.inst, SHUFFLE_DEPTH);
    // An access seldom starts or ends where a line does.
    fetched += Math.min(toNext, place.size + lineBytes);
  }
  if (!Number.isNaN(stride)) fetched = Math.min(fetched, Math.abs(stride));
  return Math.max(0, fetched - used) / lineBytes;
}

/** The share of a vector's lanes that are used. The wide load of an interleaved group may have gaps. */
function usedShare(vector: Instruction, depth: number): number {
  if (depth === 0 || !vector.type.isVector || !vector.hasUses) return 1;
  const length = lanesOf(vector.type);
  let lanes = 0;
  for (const { user, operandNo } of vector.uses) {
    if (!(user instanceof ShuffleVectorInst)) return 1;
    const picked = user.mask.filter((lane) => Math.floor(lane / length) === operandNo).length;
    lanes += picked * usedShare(user, depth - 1);
  }
  return Math.min(1, lanes / length);
}

/** The counters that the back end keeps. An addressing mode scales one by 1, 2, 4 or 8. */
export function countersFor(streams: readonly Stream[]): number {
  const counters: number[] = [];
  for (const stride of streams.map((stream) => Math.abs(stream.stride)).sort((a, b) => a - b)) {
    if (stride !== 0 && !counters.some((counter) => [1, 2, 4, 8].includes(stride / counter))) counters.push(stride);
  }
  return Math.max(1, counters.length);
}

export function reloadsIn(stream: Stream, registerBytes: number): Reload[] {
  const reloads: Reload[] = [];
  const stores = stream.members.filter(({ isWrite }) => isWrite);
  let earlier = 0;
  for (const member of stores.length === 0 ? [] : stream.members) {
    const reload = member.isWrite ? null : latestStore(member, stores, earlier, stream.stride, registerBytes);
    if (reload !== null) reloads.push(reload);
    if (member.isWrite) earlier++;
  }
  return reloads;
}

/**
 * How many stalls in a row the reloads of one stream add to an iteration, whether or not a chain leads through them.
 * A store reaches the cache only after every earlier load has finished, so just the stalls since that store overlap.
 */
export function stallsInARow(reloads: readonly Reload[]): number {
  const shares = new Map<Instruction, number>();
  for (const { store, stalls, storesBetween } of reloads)
    if (stalls) shares.set(store, Math.max(shares.get(store) ?? 0, 1 / (storesBetween + 1)));
  return [...shares.values()].reduce((sum, share) => sum + share, 0);
}

/** Goes back in time through the stores, of which the first `earlier` come before the load in its iteration. */
function latestStore(
  load: Member,
  stores: readonly Member[],
  earlier: number,
  stride: number,
  registerBytes: number,
): Reload | null {
  for (let back = 1; back <= RECENT_STORES; back++) {
    const iterations = Math.max(0, Math.ceil((back - earlier) / stores.length));
    if (iterations > RECENT_ITERATIONS) break;
    const store = stores[earlier - back + iterations * stores.length];
    const distance = load.offset - (store.offset - iterations * stride);
    if (!(distance < store.size && -distance < load.size)) continue;
    // Wide vectors are loaded and stored a register at a time.
    const [loaded, stored] = [Math.min(load.size, registerBytes), Math.min(store.size, registerBytes)];
    const within = ((distance % stored) + stored) % stored;
    const isRedundant = iterations === 0 && distance === 0 && load.size === store.size;
    const stalls = within + loaded > stored;
    return { load: load.inst, store: store.inst, iterations, storesBetween: back - 1, stalls, isRedundant };
  }
  return null;
}
