package gpu

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

type matrix = kernel.Matrix[float32]

// A Machine takes matrices in a queue's mirror, and records work on their copies on the card.
type Machine struct {
	queue Queue
	// Kernels is for a job that is being recorded.
	Kernels     *kernel.Set
	free, table []float32
	// dotLanes is the length of the processor's own vectors, which decides how a dot product rounds.
	dotLanes int
}

// vectorLanes has that length for the sets of kernels that a card can copy.
var vectorLanes = map[string]int{"AVX512": 16, "AVX2": 8}

// Suits reports whether a card can give the same bits as the kernels in use.
func Suits() bool { return vectorLanes[kernel.Name()] > 0 }

// NewMachine has room for some numbers, in runs of whole blocks. It must be closed.
func NewMachine(card Card, numbers int) (*Machine, error) {
	table := kernel.Constants()
	queue, err := card.NewQueue(kernel.Padded[float32](len(table)) + numbers)
	if err != nil {
		return nil, err
	}
	m := &Machine{queue: queue, free: queue.Mirror(), dotLanes: vectorLanes[kernel.Name()]}
	m.Kernels, m.table = kernel.Remote(m.multiply, m.jet), m.Take(len(table))
	copy(m.table, table)
	return m, nil
}

// Close frees the memory, the mirror too.
func (m *Machine) Close() { m.queue.Close() }

// Take returns the mirror's next zeros.
func (m *Machine) Take(numbers int) []float32 {
	taken := m.free[:numbers:numbers]
	m.free = m.free[kernel.Padded[float32](numbers):]
	return taken
}

// Record is [Queue.Record].
func (m *Machine) Record(job func()) (replay func() error) { return m.queue.Record(job) }

// Upload copies a part of the mirror to the card.
func (m *Machine) Upload(part []float32) { m.queue.Upload(m.place(&part[0]).First, 4*len(part)) }

// Download is the reverse of [Machine.Upload].
func (m *Machine) Download(part []float32) { m.queue.Download(m.place(&part[0]).First, 4*len(part)) }

// UploadAll copies the whole mirror at once.
func (m *Machine) UploadAll() error { return m.Record(func() { m.Upload(m.queue.Mirror()) })() }

// place returns an address in the mirror as an argument, with some steps.
func (m *Machine) place(first *float32, steps ...int) Argument {
	mirror := m.queue.Mirror()
	offset := uintptr(unsafe.Pointer(first)) - uintptr(unsafe.Pointer(&mirror[0]))
	if offset >= uintptr(4*len(mirror)) {
		panic("gpu: a matrix is not in the mirror")
	}
	a := Argument{First: int(offset), Most: math.MaxInt}
	copy(a.Steps[:], steps)
	return a
}

func same(value int) Argument { return Argument{First: value, Most: value} }

// share deals a count out along an axis, some to each group. It also returns the number of groups.
func share(count, axis, each int) (Argument, int) {
	a := Argument{First: count, Most: each}
	a.Steps[axis] = -each
	return a, (count + each - 1) / each
}

func (m *Machine) launch(name string, lanes int, groups [3]int, arguments ...Argument) {
	m.queue.Launch(fmt.Sprint(name, "x", lanes), lanes, groups, arguments...)
}

// multiply gives each group one tile of c, as the kernel holds it in registers.
func (m *Machine) multiply(name string) kernel.MultiplyKernel[float32] {
	const height, width = 4, 2 * 4 * kernel.Lanes // in rows and bytes
	return func(c, a, b *float32, rows, n, k, aRow, aColumn, bRow, cRow, ahead int) {
		bytes, across := share(n, 0, width)
		own, down := share(rows, 1, height)
		m.launch(name, kernel.Lanes, [3]int{across, down, 1},
			m.place(c, width, height*cRow), m.place(a, 0, height*aRow), m.place(b, width),
			own, bytes, same(k), same(aRow), same(aColumn), same(bRow), same(cRow), same(ahead))
	}
}

// jet gives each group one block of one row.
func (m *Machine) jet(name string) kernel.JetKernel {
	return func(a, b, _ *float32, rows, blocks, first, blockStep, rowGap int) {
		own, across := share(blocks, 0, 1)
		rowStep := blocks*blockStep + rowGap
		m.launch(name, kernel.Lanes, [3]int{across, rows, 1},
			m.place(a, blockStep, rowStep), m.place(b, blockStep, rowStep), m.place(&m.table[0]),
			same(1), own, same(first), same(blockStep), same(0))
	}
}

// DotsByTile sets c to a·bᵀ over their first tile of columns, and so on for each other, with c a stride further each time.
func (m *Machine) DotsByTile(c, a, b matrix, tileColumns, stride int) {
	// The processor takes four of b's rows at a time too, and rounds the rest otherwise.
	const height, width = 3, 4
	columns, across := share(b.Rows, 0, width)
	rows, down := share(a.Rows, 1, height)
	bytes, tiles := share(4*a.Columns, 2, 4*tileColumns)
	m.launch("addDots32", m.dotLanes, [3]int{across, down, tiles},
		m.place(&c.Data[0], 4*width, 4*height*c.Stride, 4*stride),
		m.place(&a.Data[0], 0, 4*height*a.Stride, 4*tileColumns),
		m.place(&b.Data[0], 4*width*b.Stride, 0, 4*tileColumns),
		rows, columns, bytes, same(4*a.Stride), same(4*b.Stride), same(4*c.Stride))
}
