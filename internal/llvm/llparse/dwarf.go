package llparse

import (
	"strconv"
	"strings"
)

// dwarfRuns are DWARF's names that no pass tells apart, and that printed IR must keep. Those of a run have consecutive numbers.
var dwarfRuns = [...]struct {
	prefix string
	first  uint64
	names  string
}{
	{"DW_OP_", 0x03, "addr"},
	{"DW_OP_", 0x08, "const1u const1s const2u const2s const4u const4s const8u const8s constu consts dup drop over pick swap rot " +
		"xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor bra eq ge gt le lt ne skip"},
	{"DW_OP_", 0x90, "regx fbreg bregx piece deref_size xderef_size nop push_object_address call2 call4 call_ref form_tls_address " +
		"call_frame_cfa bit_piece implicit_value stack_value implicit_pointer addrx constx entry_value const_type regval_type " +
		"deref_type xderef_type convert reinterpret"},
	{"DW_OP_LLVM_", 0x1000, "fragment convert tag_offset entry_value implicit_pointer arg extract_bits_sext extract_bits_zext"},
	{"DW_LANG_", 0x01, "C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 Fortran95 PLI " +
		"ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan " +
		"C_plus_plus_14 Fortran03 Fortran08"},
	{"DW_LANG_", 0x2a, "C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP"},
	{"DW_ATE_", 0x0a, "packed_decimal numeric_string edited"},
	{"DW_TAG_", 0x20, "set_type subrange_type"},
	{"DW_TAG_", 0x2b, "namelist"},
	{"DW_TAG_", 0x2f, "template_type_parameter"},
	{"DW_TAG_", 0x4b, "immutable_type"},
	{"DW_MACINFO_", 0x03, "start_file end_file"},
}

// unknownSymbol is what any other DWARF name stands for: no tag, operation or language has it.
const unknownSymbol = 0xFFFF

func dwarfNumber(word string) uint64 {
	for _, run := range &dwarfRuns {
		wanted, ok := strings.CutPrefix(word, run.prefix)
		if !ok {
			continue
		}
		number := run.first
		for name := range strings.FieldsSeq(run.names) {
			if name == wanted {
				return number
			}
			number++
		}
	}
	const lit0, each = 0x30, 32
	for i, prefix := range [...]string{"DW_OP_lit", "DW_OP_reg", "DW_OP_breg"} {
		if n, err := strconv.ParseUint(strings.TrimPrefix(word, prefix), 10, 5); err == nil {
			return lit0 + each*uint64(i) + n
		}
	}
	return unknownSymbol
}
