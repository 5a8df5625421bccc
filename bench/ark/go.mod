module github.com/weft/weft/bench/ark

go 1.26.0

require (
	github.com/mlange-42/ark v0.8.1
	github.com/weft/weft v0.0.0
)

require (
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/arch v0.34.0 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/weft/weft => ../..

tool github.com/weft/weft/cmd/weftvec
