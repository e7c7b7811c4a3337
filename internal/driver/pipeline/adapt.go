package pipeline

import (
	"github.com/llspv/llspv/internal/pass/adapt"
	"github.com/llspv/llspv/internal/pass/legalize"
)

// adaptPasses come before all others if the input is for another GPU. Since they change even the module's
// skeleton, nothing is planned or prepared until they are done.
var adaptPasses = [...]pass{
	{name: readPass, body: readBody},
	{name: "verify", body: verifyBody},
	{name: "constants", legalize: &legalize.Constants},
	{name: "assembly", legalize: &legalize.Assembly},
	{name: "adapt", module: func(c *compilation, w *worker) { adapt.Run(w.Builder, c.t, c.source) }},
}

func (c *compilation) adapt() {
	c.legal = new(legalize.Shared)
	for _, w := range c.crew {
		c.equip(w)
	}
	planned := make([]*pass, len(adaptPasses))
	for i := range planned {
		planned[i] = &adaptPasses[i]
	}
	c.run(planned)
	c.reader = nil
}
