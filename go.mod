module github.com/llspv/llspv

go 1.24
