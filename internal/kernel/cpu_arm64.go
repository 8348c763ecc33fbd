package kernel

// Every arm64 processor that Go supports has NEON.
func vectorSets() []*Set { return []*Set{&setNEON} }
