package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/llspv/llspv"
)

// timePerJob gives each way through the compiler the same weight.
const timePerJob = 1500 * time.Millisecond

// writeProfile takes every batch and link set through the library, and saves the profile that guides the Go compiler.
func writeProfile(name string, batches []batch, linkSets []linkSet) error {
	if info, _ := debug.ReadBuildInfo(); !slices.Contains(info.Settings, debug.BuildSetting{Key: "-trimpath", Value: "true"}) {
		return errors.New("pass -trimpath to go run, or the profile would name this machine's folders")
	}
	jobs, err := profiledJobs(batches, linkSets)
	if err != nil {
		return err
	}
	debug.SetGCPercent(1000) // the command hardly collects
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	for _, job := range jobs {
		for start := time.Now(); err == nil && time.Since(start) < timePerJob; {
			err = job()
		}
	}
	pprof.StopCPUProfile()
	if err != nil {
		return err
	}
	return saveWithoutProgramName(name, &profile)
}

func profiledJobs(batches []batch, linkSets []linkSet) (jobs []func() error, err error) {
	ctx := context.Background()
	add := func(convert func(context.Context, []byte, llspv.Options) ([]byte, error), inputs [][]byte, opts llspv.Options) func() ([][]byte, error) {
		all := func() (outputs [][]byte, err error) {
			for _, input := range inputs {
				output, err := convert(ctx, input, opts)
				if err != nil {
					return nil, err
				}
				outputs = append(outputs, output)
			}
			return outputs, nil
		}
		jobs = append(jobs, func() error { _, err := all(); return err })
		return all
	}
	for _, b := range batches {
		inputs, err := readFiles(b.files)
		if err != nil {
			return nil, err
		}
		compile := add(llspv.Compile, inputs, llspv.Options{Extensions: []string{"+SPV_KHR_non_semantic_info"}})
		if b.form == bitcodeForm && !b.debug {
			modules, err := compile()
			if err != nil {
				return nil, err
			}
			add(llspv.Lift, modules, llspv.Options{})
			add(llspv.Compile, inputs, llspv.Options{Triple: vulkanTriple})
		}
	}
	for _, s := range linkSets {
		job := s.jobs[0]
		files := slices.DeleteFunc(append(slices.Clone(job.parts), job.library), func(file string) bool { return file == "" })
		contents, err := readFiles(files)
		if err != nil {
			return nil, err
		}
		inputs := make([]llspv.Input, len(files))
		for i, file := range files {
			inputs[i] = llspv.Input{Name: file, Data: contents[i], Library: file == job.library}
		}
		jobs = append(jobs, func() error { _, err := llspv.Link(ctx, inputs, llspv.Options{}); return err })
	}
	return jobs, nil
}

// saveWithoutProgramName blanks the one path that -trimpath leaves. The profile's strings have their lengths before them.
func saveWithoutProgramName(name string, profile io.Reader) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	unpacked, err := gzip.NewReader(profile)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(unpacked)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	packer.Write(bytes.ReplaceAll(data, []byte(program), bytes.Repeat([]byte{'_'}, len(program)))) // a Buffer takes every write
	packer.Close()
	return os.WriteFile(name, packed.Bytes(), 0o666)
}
