package pipeline

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/pass/compute"
	"github.com/llspv/llspv/internal/pass/logical"
)

// This file has the passes for kernels on Vulkan.

func hasKernelsOnVulkan(c *compilation) bool { return c.t.KernelsOnVulkan() }

func makeShaders(c *compilation, w *worker) { c.reflection = compute.Run(w.legalizer.Lowerer) }

func tracePointers(c *compilation, w *worker) {
	err := diag.Catch(func() { logical.Run(w.Builder, c.t, w.legalizer.Update) })
	if err == nil {
		return
	}
	if err.Kind == diag.Unsupported && c.t.KernelsOnVulkan() && !c.t.DeviceAddresses {
		err = err.WithHint(compute.WithoutAddresses)
	}
	err.Raise()
}
