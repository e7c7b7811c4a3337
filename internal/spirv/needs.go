package spirv

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
)

// Environment is the client API whose rules a module keeps.
type Environment uint8

const (
	OpenCL Environment = iota
	Vulkan
)

func (e Environment) IsOpenCL() bool { return e == OpenCL }
func (e Environment) IsVulkan() bool { return e == Vulkan }

// Env says what a module may use.
type Env struct {
	Environment
	// Version decides which forms are chosen. An instruction that has no older form
	// raises the module's version, up to Ceiling.
	Version, Ceiling Version
	Allowed          ExtensionSet
	Avoid            []Capability // where another would do
	// AMD is set for spirv64-amd-amdhsa, whose modules only AMD's runtime reads.
	AMD bool
}

func (env *Env) Allows(e Extension) bool { return env.Allowed.Has(e) }

// Has reports whether a capability can be declared without raising the version.
func (env *Env) Has(c Capability) bool { return env.offers(c.needs(), env.Version) }

// Reaches reports whether a capability can be declared at all.
func (env *Env) Reaches(c Capability) bool { return env.offers(c.needs(), env.Ceiling) }

// Offers reports whether an enumerant can be written without raising the version, as a hint must.
func (env *Env) Offers(k Kind, value uint32) bool { return env.offersValue(k, value, env.Version) }

// Attains reports whether an enumerant can be written at all.
func (env *Env) Attains(k Kind, value uint32) bool { return env.offersValue(k, value, env.Ceiling) }

func (env *Env) offersValue(k Kind, value uint32, version Version) bool {
	e := k.Enumerant(value)
	return e != nil && env.offers(&e.Needs, version) && (len(e.Needs.Capabilities) == 0 ||
		slices.ContainsFunc(e.Needs.Capabilities, func(c Capability) bool { return env.offers(c.needs(), version) && !env.foreign(c) }))
}

func (env *Env) offers(n *Needs, version Version) bool {
	return n.Since <= version || n.Since == Never && len(n.Extensions) == 0 || slices.ContainsFunc(n.Extensions, env.Allows)
}

func (c Capability) needs() *Needs { return &KindCapability.Enumerant(uint32(c)).Needs }

func (c Capability) implies(other Capability) bool {
	return c == other || slices.ContainsFunc(c.needs().Capabilities, func(next Capability) bool { return next.implies(other) })
}

// foreign reports whether c would make a kernel module a shader module, or is none of Vulkan's.
func (env *Env) foreign(c Capability) bool {
	if env.IsVulkan() {
		return !c.inVulkan()
	}
	return c.implies(CapShader)
}

// demands collects what the instructions written so far need.
type demands struct {
	env          *Env
	version      Version
	extensions   ExtensionSet
	capabilities []Capability
	choices      [][]Capability // usable alternatives, the best first; settled when all is written
}

// require notes n, or raises an error that names what needed it.
func (d *demands) require(n *Needs, what string) {
	d.requireVersion(n, what)
	if len(n.Capabilities) == 0 {
		return
	}
	usable := slices.DeleteFunc(slices.Clone(n.Capabilities), func(c Capability) bool { return !d.env.Reaches(c) })
	if len(usable) == 0 {
		usable = slices.Clone(n.Capabilities)
	}
	slices.SortStableFunc(usable, func(a, b Capability) int { return cmp.Compare(d.cost(a), d.cost(b)) })
	// A foreign capability is a last resort, and must not hide a missing extension.
	if d.env.foreign(usable[0]) {
		if at := slices.IndexFunc(n.Capabilities, func(c Capability) bool { return !d.env.foreign(c) }); at >= 0 {
			d.requireCapability(n.Capabilities[at], what)
		}
	}
	if len(usable) == 1 || !d.env.Reaches(usable[0]) || d.env.foreign(usable[0]) {
		d.requireCapability(usable[0], what)
	} else if !slices.ContainsFunc(d.choices, func(known []Capability) bool { return slices.Equal(known, usable) }) {
		d.choices = append(d.choices, usable)
	}
}

func (d *demands) cost(c Capability) int {
	switch {
	case d.env.foreign(c):
		return 3
	case slices.Contains(d.env.Avoid, c):
		return 2
	case !d.env.Has(c):
		return 1
	}
	return 0
}

func (d *demands) requireCapability(c Capability, what string) {
	if slices.Contains(d.capabilities, c) {
		return
	}
	if d.env.IsVulkan() && c.implies(CapKernel) {
		diag.Refuse(0, "%s is for OpenCL kernels, and has no form in a shader", what)
	}
	if d.env.IsVulkan() && !c.inVulkan() {
		diag.Refuse(0, "%s needs the capability %v, which Vulkan does not have", what, c)
	}
	n := c.needs()
	d.requireVersion(n, what)
	for _, implied := range n.Capabilities {
		d.requireCapability(implied, what)
	}
	d.capabilities = append(d.capabilities, c)
}

func (d *demands) requireVersion(n *Needs, what string) {
	env := d.env
	if n.RemovedIn != 0 && env.Version >= n.RemovedIn {
		diag.Refuse(0, "%s was removed in SPIR-V %v", what, n.RemovedIn)
	}
	if n.Since <= env.Version || n.Since == Never && len(n.Extensions) == 0 {
		return
	}
	switch at := slices.IndexFunc(n.Extensions, env.Allows); {
	case at >= 0:
		d.extensions.Add(n.Extensions[at])
	case n.Since <= env.Ceiling:
		d.version = max(d.version, n.Since)
	case env.IsVulkan() && len(n.Extensions) > 0 && !slices.ContainsFunc(n.Extensions, Extension.InVulkan):
		diag.Refuse(0, "%s needs the extension %v, which Vulkan does not have", what, n.Extensions[0])
	case len(n.Extensions) > 0:
		MissingExtension(0, what, n.Extensions[0]).Raise()
	default:
		diag.New(diag.Unsupported, 0, "%s needs SPIR-V %v, and the target has %v", what, n.Since, env.Ceiling).
			WithHint("raise the version in the triple or in --spirv-max-version").Raise()
	}
}

// MissingExtension is the error for a construct whose extension was not allowed.
func MissingExtension(pos diag.Pos, what string, e Extension) *diag.Error {
	return diag.New(diag.Unsupported, pos, "%s needs the extension %v; allow it with --spirv-ext=+%[2]v", what, e)
}

func (d *demands) merge(other *demands) {
	d.version = max(d.version, other.version)
	d.extensions.addAll(&other.extensions)
	d.capabilities = append(d.capabilities, other.capabilities...)
	d.choices = append(d.choices, other.choices...)
}

// settle makes the open choices, and leaves only the capabilities that no other implies.
func (d *demands) settle() {
	slices.SortFunc(d.choices, slices.Compare)
	for _, choice := range d.choices {
		if !slices.ContainsFunc(choice, func(c Capability) bool { return slices.Contains(d.capabilities, c) }) {
			d.requireCapability(choice[0], choice[0].String())
		}
	}
	slices.Sort(d.capabilities)
	all := slices.Compact(d.capabilities)
	d.capabilities = nil
	for _, c := range all {
		// The flavour is always spelled out, and first: tools look for it there.
		if c == CapKernel || c == CapShader {
			d.capabilities = slices.Insert(d.capabilities, 0, c)
		} else if !slices.ContainsFunc(all, func(other Capability) bool { return other != c && other.implies(c) }) &&
			!(c == CapFloat16Buffer && slices.Contains(all, CapFloat16)) {
			d.capabilities = append(d.capabilities, c)
		}
	}
}
