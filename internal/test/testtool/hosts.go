package testtool

import (
	"os"
	"path/filepath"
	"testing"
)

// OpenCLHost builds the example that runs a kernel, and returns its path.
func OpenCLHost(t testing.TB) string { return host(t, "opencl", "-lOpenCL", "OCL_ICD_VENDORS") }

// VulkanHost builds the example that runs a shader, and returns its path.
func VulkanHost(t testing.TB) string { return host(t, "vulkan", "-lvulkan", "VK_DRIVER_FILES") }

func host(t testing.TB, example, library, driverVariable string) string {
	if os.Getenv(driverVariable) == "" {
		Missing(t, "a driver, named by "+driverVariable+",")
	}
	program := filepath.Join(t.TempDir(), "run")
	Run(t, "cc", filepath.Join(Root(t), "examples", example, "run.c"), "-o", program, library)
	return program
}
