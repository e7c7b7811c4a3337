// Replaces each number with an area: a square's of that side or, for a negative one, a disc's of that radius.
// A zero panics, which ends its work item and leaves the number as it is. shapes.ll comes from nightly Rust:
//
//   rustc --target nvptx64-nvidia-cuda --crate-type lib -O --emit llvm-ir shapes.rs
//   llspv -mtriple=spirv64 shapes.ll
#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

use core::arch::nvptx::{_block_dim_x, _block_idx_x, _thread_idx_x};

trait Shape {
    fn area(&self) -> f32;
}

struct Square(f32);
struct Disc(f32);

impl Shape for Square {
    fn area(&self) -> f32 {
        self.0 * self.0
    }
}

impl Shape for Disc {
    fn area(&self) -> f32 {
        core::f32::consts::PI * self.0 * self.0
    }
}

#[no_mangle]
pub unsafe extern "ptx-kernel" fn areas(values: *mut f32) {
    let value = &mut *values.add((_block_idx_x() * _block_dim_x() + _thread_idx_x()) as usize);
    assert!(*value != 0.0);
    let (square, disc) = (Square(*value), Disc(-*value));
    let shape: &dyn Shape = if *value > 0.0 { &square } else { &disc };
    *value = shape.area();
}
