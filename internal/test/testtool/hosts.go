package testtool

import (
	"os"
	"path/filepath"
	"testing"
)

// NoVectorizer is for Command.Env. The vectorizer takes most of the time of Intel's runtime, and only subgroups need it.
const NoVectorizer = "CL_CONFIG_USE_VECTORIZER=False"

// OpenCLHost builds the example that runs a kernel, and returns its path.
func OpenCLHost(t testing.TB) string { return OpenCLProgram(t, "examples/opencl/run.c") }

// OpenCLProgram builds a C file of the repository that uses OpenCL, and returns its path.
// For frem, Intel's runtime looks for the C library's fmod in that program.
func OpenCLProgram(t testing.TB, source string) string {
	return host(t, source, "OCL_ICD_VENDORS", "-lOpenCL", "-Wl,--no-as-needed", "-lm")
}

// VulkanHost builds the example that runs a shader, and returns its path.
func VulkanHost(t testing.TB) string {
	return host(t, "examples/vulkan/run.c", "VK_DRIVER_FILES", "-lvulkan")
}

func host(t testing.TB, source, driverVariable string, libraries ...string) string {
	if os.Getenv(driverVariable) == "" {
		Missing(t, "a driver, named by "+driverVariable+",")
	}
	program := filepath.Join(t.TempDir(), "run")
	Run(t, "cc", append([]string{filepath.Join(Root(t), source), "-o", program}, libraries...)...)
	return program
}
