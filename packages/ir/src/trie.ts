/** Files a value under a list of objects. Unlike a map with a key made from them, a hit allocates nothing. */
export class Trie<Key, Value> {
  value: Value | null = null;
  private branches: Map<Key, Trie<Key, Value>> | null = null;

  /** The place for the list of `first` and then `rest`. */
  at(first: Key, rest: readonly Key[]): Trie<Key, Value> {
    return rest.reduce((place, key) => place.branch(key), this.branch(first));
  }

  private branch(key: Key): Trie<Key, Value> {
    this.branches ??= new Map();
    const branch = this.branches.get(key) ?? new Trie();
    this.branches.set(key, branch);
    return branch;
  }
}
