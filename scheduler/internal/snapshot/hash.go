package snapshot

import "hash/fnv"

// Hash hashes names. Stored decisions depend on its values, so they must never change.
func Hash(names ...string) uint64 {
	h := fnv.New64a()
	for _, name := range names {
		h.Write([]byte(name))
		h.Write([]byte{0})
	}
	return scramble(h.Sum64())
}

// Draw takes a result of [Hash] as a seed. Each seed puts the members in an order of its own.
func (m *Member) Draw(seed uint64) uint64 { return scramble(seed ^ m.Hash) }

// scramble is SplitMix64's finaliser. FNV alone leaves names that differ only at the end close together.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
