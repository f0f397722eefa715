import {
  type ExtractElementInst,
  type ExtractValueInst,
  InsertElementInst,
  InsertValueInst,
  type ShuffleVectorInst,
} from "sandbox-ir";
import { integerOf } from "../integers.js";
import { type Rule, rule } from "./rule.js";

export const AGGREGATE_RULES: readonly Rule[] = [
  rule("extract-inserted-value", "extractvalue", (inst: ExtractValueInst, b) => {
    const { aggregateOperand: insert, indices } = inst;
    if (!(insert instanceof InsertValueInst)) return null;
    const apart = insert.indices.some((index, i) => i < indices.length && index !== indices[i]);
    if (apart) return b.extractValue(insert.aggregateOperand, indices);
    return insert.indices.length === indices.length && insert.insertedValueOperand;
  }),

  rule("extract-inserted-element", "extractelement", (inst: ExtractElementInst, b) => {
    const { vectorOperand: insert, indexOperand } = inst;
    if (!(insert instanceof InsertElementInst)) return null;
    const [read, written] = [integerOf(indexOperand), integerOf(insert.indexOperand)];
    if (read === null || written === null) return null;
    return read === written ? insert.elementOperand : b.extractElement(insert.vectorOperand, indexOperand);
  }),

  rule("identity-shuffle", "shufflevector", (inst: ShuffleVectorInst) => {
    const source = inst.getOperand(0);
    if (source.type !== inst.type || inst.type.isScalable) return null;
    return inst.mask.every((lane, i) => lane === i || lane < 0) && source;
  }),
];
