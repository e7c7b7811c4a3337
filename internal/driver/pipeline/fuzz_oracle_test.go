package pipeline_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// oracle compiles inputs, and has spirv-val check the modules that it has not seen, a folder at a time.
type oracle struct {
	*testing.T
	seed    uint64
	folder  string
	pending []trial
	seen    map[[sha256.Size]byte]bool
	// reported has the faults without their numbers, so that each kind is shown once.
	reported map[string]bool
	// unknown are the extensions that spirv-val does not accept.
	unknown                    [][]byte
	tried, compiled, validated int
}

type trial struct {
	seed  uint64
	input []byte
	flags []string
}

var (
	unknownExtension = regexp.MustCompile("(?m)^\\| `SPV(_[A-Z]+)(\\w+)`[^|]*†")
	rejection        = regexp.MustCompile(`(?m)^error: \S*?(\d+)\.spv(?::\d+)?: (.*(\n[^e\n].*)*)`)
	numbersAndNames  = regexp.MustCompile(`\d+|%\w+|'[^']*'|\n.*`)
)

// unjust are the rejections of what the specifications allow, as docs/limits.md lists them.
var unjust = regexp.MustCompile(`Image Operand Lod can only be used with.*\n.*OpImageWrite|ConstantPipeStorage must appear in a block|Unhandled operand type|Location decoration can only be applied.*\n.*OpUntypedVariableKHR`)

func newOracle(t *testing.T) *oracle {
	testtool.Need(t, "spirv-val")
	page, err := os.ReadFile("../../../docs/extensions.md")
	if err != nil {
		t.Fatal(err)
	}
	o := &oracle{T: t, folder: t.TempDir(), seen: map[[sha256.Size]byte]bool{}, reported: map[string]bool{}}
	for _, match := range unknownExtension.FindAllSubmatch(page, -1) {
		o.unknown = append(o.unknown, slices.Concat(match[1], match[2], []byte{0}), slices.Concat([]byte("_ALTERA"), match[2]))
	}
	return o
}

// try returns the error of an input that is refused.
func (o *oracle) try(input []byte, args []string) *diag.Error {
	command, err := flags.ParseLibrary(args)
	if err != nil {
		o.Fatal(err)
	}
	command.Options.VerifyEach, command.Options.Workers = true, 1
	module, failure := compile(o, input, command.Options)
	o.tried++
	this := trial{o.seed, input, args}
	// Checking after each pass also makes all functions wait for one another.
	command.Options.VerifyEach, command.Options.Workers = false, 2
	switch hurried, hurriedFailure := compile(o, input, command.Options); {
	case failure != nil && failure.Kind == diag.Bug:
		o.report(this, failure.Message+"\n"+failure.Hint)
	case !bytes.Equal(hurried, module) || fmt.Sprint(hurriedFailure) != fmt.Sprint(failure):
		o.report(this, fmt.Sprintf("two workers without checks give another module, or %v for %v", hurriedFailure, failure))
	case failure == nil:
		o.compiled++
		o.queue(this, module)
	}
	return failure
}

func (o *oracle) queue(this trial, module []byte) {
	const batch = 2000
	hash := sha256.Sum256(module)
	if o.seen[hash] || slices.ContainsFunc(o.unknown, func(name []byte) bool { return bytes.Contains(module, name) }) {
		return
	}
	o.seen[hash] = true
	folder := filepath.Join(o.folder, environmentOf(module))
	if err := os.MkdirAll(folder, 0o777); err != nil {
		o.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(len(o.pending), ".spv")), module, 0o666); err != nil {
		o.Fatal(err)
	}
	o.pending = append(o.pending, this)
	if len(o.pending) == batch {
		o.validate()
	}
}

// environmentOf is Vulkan's for a shader that is no library.
func environmentOf(module []byte) string {
	word := func(i int) uint32 { return binary.NativeEndian.Uint32(module[4*i:]) }
	var declared []spirv.Capability
	for i := 5; spirv.Op(word(i)&0xFFFF) == spirv.OpCapability; i += 2 {
		declared = append(declared, spirv.Capability(word(i+1)))
	}
	if slices.Contains(declared, spirv.CapKernel) || slices.Contains(declared, spirv.CapLinkage) {
		return fmt.Sprint("spv1.", word(1)>>8&0xFF)
	}
	return "vulkan1.3"
}

func (o *oracle) validate() {
	environments, _ := os.ReadDir(o.folder)
	for _, environment := range environments {
		folder := filepath.Join(o.folder, environment.Name())
		_, err := testtool.Command{Name: "spirv-val", Args: []string{"--target-env", environment.Name(), "--scalar-block-layout", folder}}.Output()
		if err != nil {
			o.reportRejections(err)
		}
		if err := os.RemoveAll(folder); err != nil {
			o.Fatal(err)
		}
	}
	o.validated, o.pending = o.validated+len(o.pending), o.pending[:0]
}

func (o *oracle) reportRejections(err error) {
	matches := rejection.FindAllStringSubmatch(err.Error(), -1)
	if len(matches) == 0 || !strings.Contains(err.Error(), "exit status 1") {
		o.Error(err)
	}
	for _, match := range matches {
		if i, _ := strconv.Atoi(match[1]); !unjust.MatchString(match[2]) {
			o.report(o.pending[i], match[2])
		}
	}
}

// report keeps the input in a file that outlasts the test.
func (o *oracle) report(this trial, fault string) {
	kind := numbersAndNames.ReplaceAllString(fault, "")
	if o.reported[kind] {
		return
	}
	o.reported[kind] = true
	path := filepath.Join(os.TempDir(), fmt.Sprintf("llspv-%.4x.ll", sha256.Sum256(this.input)))
	if err := os.WriteFile(path, this.input, 0o666); err != nil {
		o.Fatal(err)
	}
	o.Errorf("seed %d: llspv %s %s\n%s", this.seed, path, strings.Join(this.flags, " "), fault)
}
