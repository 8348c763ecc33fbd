package numpy

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
)

// A pickle is a program for a stack machine, which Python's pickletools documents. This
// machine only records what the program would have called: nothing is ever run. Libraries
// for it allocate whatever length a damaged file claims.
//
// A value is nil, a float64, a string, a []byte, a *list, a *dict, a global or a *call.
type (
	list   struct{ items []any } // or a tuple
	dict   struct{ pairs []any } // keys and values in turn
	global struct{ module, name string }
	call   struct {
		function  any
		arguments []any
		state     any
		dict      // for a subclass of dict
	}
)

// maxOperations bounds the memory that a pickle's values take. An array's numbers are one operation.
const maxOperations = 10_000_000

type machine struct {
	rest  []byte
	stack []any
	marks []int
	memo  map[uint64]any
	err   error // the first one; from then on, everything read is zero
}

// unpickle reads protocols 2 to 5, which are those that NumPy has written.
func unpickle(content []byte) (any, error) {
	m := machine{rest: content, memo: map[uint64]any{}}
	for range maxOperations {
		offset := len(content) - len(m.rest)
		var result any
		code := byte(m.unsigned(1))
		if code == '.' { // STOP
			result = m.pop()
		} else if !m.pushConstant(code) && !m.assemble(code) && !m.keepBooks(code) {
			m.fail(fmt.Errorf("the operation %#x is not one that plain data needs", code))
		}
		if m.err != nil {
			return nil, fmt.Errorf("the pickle, at its byte %d: %w", offset, m.err)
		} else if code == '.' {
			return result, nil
		}
	}
	return nil, fmt.Errorf("the pickle is over the limit of %d million items; save arrays, not lists", maxOperations/1_000_000)
}

func (m *machine) pushConstant(code byte) bool {
	var value any
	switch code {
	case 'N': // NONE
	case 0x88, 0x89: // NEWTRUE, NEWFALSE
		value = float64(0x89 - code)
	case 'K': // BININT1
		value = float64(m.unsigned(1))
	case 'M': // BININT2
		value = float64(m.unsigned(2))
	case 'J': // BININT
		value = float64(int32(m.unsigned(4)))
	case 0x8a: // LONG1
		value = twosComplement(m.counted(1))
	case 'G': // BINFLOAT, the one that is big-endian
		value = math.Float64frombits(bits.ReverseBytes64(m.unsigned(8)))
	case 0x8c: // SHORT_BINUNICODE
		value = string(m.counted(1))
	case 'X': // BINUNICODE
		value = string(m.counted(4))
	case 'C', 'U': // SHORT_BINBYTES, SHORT_BINSTRING
		value = m.counted(1)
	case 'B', 'T': // BINBYTES, BINSTRING
		value = m.counted(4)
	case 0x8e, 0x96: // BINBYTES8, BYTEARRAY8
		value = m.counted(8)
	case ']', ')', 0x8f: // EMPTY_LIST, EMPTY_TUPLE, EMPTY_SET
		value = &list{}
	case '}': // EMPTY_DICT
		value = &dict{}
	case 'c': // GLOBAL
		value = global{m.line(), m.line()}
	default:
		return false
	}
	m.push(value)
	return true
}

func (m *machine) assemble(code byte) bool {
	switch code {
	case 't', 0x91: // TUPLE, FROZENSET
		m.push(&list{m.popToMark()})
	case 0x85, 0x86, 0x87: // TUPLE1 to TUPLE3
		m.push(&list{m.popSome(int(code) - 0x84)})
	case 'a': // APPEND
		m.extend(m.popSome(1))
	case 's': // SETITEM
		m.extend(m.popSome(2))
	case 'e', 'u', 0x90: // APPENDS, SETITEMS, ADDITEMS
		m.extend(m.popToMark())
	case 0x93: // STACK_GLOBAL
		name, module := textOf(m.pop()), textOf(m.pop())
		m.push(global{module, name})
	case 'R', 0x81: // REDUCE, NEWOBJ
		arguments, function := itemsOf(m.pop()), m.pop()
		m.push(&call{function: function, arguments: arguments})
	case 'b': // BUILD
		state := m.pop()
		if c, ok := m.top().(*call); ok {
			c.state = state
		}
	default:
		return false
	}
	return true
}

func (m *machine) keepBooks(code byte) bool {
	switch code {
	case 0x80: // PROTO
		m.unsigned(1)
	case 0x95: // FRAME
		m.unsigned(8)
	case '(': // MARK
		m.marks = append(m.marks, len(m.stack))
	case '0': // POP
		m.pop()
	case 'q': // BINPUT
		m.memo[m.unsigned(1)] = m.top()
	case 'r': // LONG_BINPUT
		m.memo[m.unsigned(4)] = m.top()
	case 0x94: // MEMOIZE
		m.memo[uint64(len(m.memo))] = m.top()
	case 'h': // BINGET
		m.recall(m.unsigned(1))
	case 'j': // LONG_BINGET
		m.recall(m.unsigned(4))
	default:
		return false
	}
	return true
}

func (m *machine) fail(err error) { m.err = cmp.Or(m.err, err) }

func (m *machine) take(size uint64) []byte {
	if size > uint64(len(m.rest)) {
		m.fail(array.ErrDamaged)
		return nil
	}
	taken := m.rest[:size]
	m.rest = m.rest[size:]
	return taken
}

func (m *machine) unsigned(size uint64) uint64 {
	var whole [8]byte
	copy(whole[:], m.take(size))
	return binary.LittleEndian.Uint64(whole[:])
}

// counted reads a length of the given size, and then that many bytes.
func (m *machine) counted(size uint64) []byte { return m.take(m.unsigned(size)) }

func (m *machine) line() string {
	line := m.take(uint64(bytes.IndexByte(m.rest, '\n')))
	m.take(1)
	return string(line)
}

func (m *machine) push(value any) { m.stack = append(m.stack, value) }

func (m *machine) recall(key uint64) {
	value, known := m.memo[key]
	if m.push(value); !known {
		m.fail(array.ErrDamaged)
	}
}

func (m *machine) popSome(count int) []any {
	if count < 0 || count > len(m.stack) {
		m.fail(array.ErrDamaged)
		return []any{nil}
	}
	popped := slices.Clone(m.stack[len(m.stack)-count:])
	m.stack = m.stack[:len(m.stack)-count]
	return popped
}

func (m *machine) pop() any { return m.popSome(1)[0] }

func (m *machine) top() any {
	value := m.pop()
	m.push(value)
	return value
}

func (m *machine) popToMark() []any {
	if len(m.marks) == 0 {
		return m.popSome(-1)
	}
	mark := m.marks[len(m.marks)-1]
	m.marks = m.marks[:len(m.marks)-1]
	return m.popSome(len(m.stack) - mark)
}

func (m *machine) extend(items []any) {
	switch target := m.top().(type) {
	case *list:
		target.items = append(target.items, items...)
	case *dict:
		target.pairs = append(target.pairs, items...)
	case *call:
		target.pairs = append(target.pairs, items...)
	default:
		m.fail(array.ErrDamaged)
	}
}

func twosComplement(littleEndian []byte) (value float64) {
	for i, b := range slices.Backward(littleEndian) {
		if value = 256*value + float64(b); i == len(littleEndian)-1 {
			value = float64(int8(b))
		}
	}
	return value
}

func itemsOf(value any) []any {
	if l, ok := value.(*list); ok {
		return l.items
	}
	return nil
}

// textOf also takes bytes, which is what Python 2 called text, and numbers, which can be keys.
func textOf(value any) string {
	const longest = 256
	switch value := value.(type) {
	case string:
		return value[:min(len(value), longest)]
	case []byte:
		return string(value[:min(len(value), longest)])
	case float64:
		return fmt.Sprint(value)
	}
	return ""
}
