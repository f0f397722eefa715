/** Files a value under a list of objects. Unlike a map with a key made from them, a hit allocates nothing. */
export class Trie<Key, Value> {
  value: Value | null = null;
  /** Most places have one branch, which needs no map. */
  private firstKey: Key | null = null;
  private firstBranch: Trie<Key, Value> | null = null;
  private branches: Map<Key, Trie<Key, Value>> | null = null;

  /** The place for the list of `first` and then `rest`. */
  at(first: Key, rest: readonly Key[]): Trie<Key, Value> {
    let place = this.branch(first);
    for (let i = 0; i < rest.length; i++) place = place.branch(rest[i]);
    return place;
  }

  private branch(key: Key): Trie<Key, Value> {
    if (this.firstBranch === null) {
      this.firstKey = key;
      this.firstBranch = new Trie();
    }
    if (key === this.firstKey) return this.firstBranch;
    this.branches ??= new Map();
    let branch = this.branches.get(key);
    if (branch === undefined) {
      branch = new Trie();
      this.branches.set(key, branch);
    }
    return branch;
  }
}
