;; Spliced into a built module by checked-module.ts, which defines $top, $owners, $limit and $plainAllocate.
;; Each block starts on a 4 kB page and is followed by unowned pages. The table at $owners holds a u32 for each page:
;; where the block that owns it ends, or 0.

(global $junk (mut i32) (i32.const 0))
(global $turnsLeft (mut i32) (i32.const 0x40000000))

;; Starts each turn of every loop. No instance that the fuzzer makes needs 2³⁰ of them, unless it hangs.
(func $countTurn
  (global.set $turnsLeft (i32.sub (global.get $turnsLeft) (i32.const 1)))
  (if (i32.eqz (global.get $turnsLeft)) (then unreachable)))

;; Traps unless the bytes lie in one live block, or in the static data, which starts at 1024.
(func $check (param $address i32) (param $bytes i32)
  (if (i32.ge_u (i32.sub (local.get $address) (i32.const 1024)) (i32.sub (global.get $top) (i32.const 1024)))
    (then unreachable))
  (if (i32.gt_u
        (i32.add (local.get $address) (local.get $bytes))
        (i32.load (call $ownerEntry (local.get $address))))
    (then unreachable)))

(func $ownerEntry (param $address i32) (result i32)
  (i32.add (global.get $owners) (i32.shl (i32.shr_u (local.get $address) (i32.const 12)) (i32.const 2))))

(func $own (param $page i32) (param $end i32) (param $owner i32)
  (loop $pages
    (i32.store (call $ownerEntry (local.get $page)) (local.get $owner))
    (local.set $page (i32.add (local.get $page) (i32.const 4096)))
    (br_if $pages (i32.lt_u (local.get $page) (local.get $end)))))

;; A block owns its bytes and the 64 of slack that assembly/arena.ts promises. It starts out full of junk.
(func $guardedAllocate (param $bytes i32) (result i32)
  (local $start i32)
  (local $end i32)
  (local.set $start (call $plainAllocate (local.get $bytes)))
  (local.set $end (i32.add (i32.add (local.get $start) (local.get $bytes)) (i32.const 64)))
  (drop (call $plainAllocate (i32.const 20480)))
  (global.set $top (i32.and (global.get $top) (i32.const -4096)))
  (if (i32.gt_u (global.get $top) (global.get $limit)) (then unreachable))
  (call $own (local.get $start) (global.get $top) (i32.const 0))
  (call $own (local.get $start) (local.get $end) (local.get $end))
  (global.set $junk (i32.add (global.get $junk) (i32.const 37)))
  (memory.fill (local.get $start) (global.get $junk) (i32.sub (local.get $end) (local.get $start)))
  (local.get $start))

(func $checked.memory.fill (param $target i32) (param $value i32) (param $bytes i32)
  (call $check (local.get $target) (local.get $bytes))
  (memory.fill (local.get $target) (local.get $value) (local.get $bytes)))

(func $checked.memory.copy (param $target i32) (param $source i32) (param $bytes i32)
  (call $check (local.get $target) (local.get $bytes))
  (call $check (local.get $source) (local.get $bytes))
  (memory.copy (local.get $target) (local.get $source) (local.get $bytes)))
