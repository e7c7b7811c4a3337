package pipeline

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/pass/compute"
	"github.com/llspv/llspv/internal/pass/logical"
)

// This file has the passes for kernels on Vulkan.

func hasKernelsOnVulkan(c *compilation) bool { return c.t.KernelsOnVulkan() }

func makeShaders(c *compilation, w *worker) { c.reflection = compute.Run(w.legalizer.Lowerer) }

func tracePointers(c *compilation, _ *worker) {
	workers := make([]logical.Worker, len(c.crew))
	for i, w := range c.crew {
		workers[i] = logical.Worker{Builder: w.Builder, Update: w.legalizer.Update}
	}
	err := diag.Catch(func() { logical.Run(workers, c.t) })
	if err == nil {
		return
	}
	if err.Kind == diag.Unsupported && c.t.KernelsOnVulkan() && !c.t.DeviceAddresses {
		err = err.WithHint(compute.WithoutAddresses)
	}
	err.Raise()
}
