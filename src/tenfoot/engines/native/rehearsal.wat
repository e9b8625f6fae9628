;; Running the book's own rule and undoing it, to learn whether a house rule made a difference.
;; Rehearsals do not nest, so one set of globals holds what is to be put back.

(global $rehearsing (export "rehearsing") (mut i32) (i32.const 0))
(global $unrehearsed_run (mut i64) (i64.const -1))
(global $real_chance (mut i64) (i64.const 0))
(global $real_steps (mut i64) (i64.const 0))
(global $real_newcomer (mut i32) (i32.const 0))
(global $real_kept (mut i32) (i32.const 0))
(global $real_last_made (mut i32) (i32.const 0))
(global $real_world (mut i32) (i32.const 0))

;; A rehearsal that fails or runs on is a difference too. Its run is then played again with none.
(func (export "give_up_rehearsing")
  (memory.fill (i32.const 0) (i32.const 0) (i32.const {channel_bytes}))
  (global.set $rehearsing (i32.const 0))
  (global.set $unrehearsed_run (global.get $run)))

(func $may_rehearse (param $mark i32) (result i64)
  (if (i64.eq (global.get $run) (global.get $unrehearsed_run)) (then (i64.store (local.get $mark) (i64.const 1))))
  (i64.extend_i32_u (i32.eqz (i32.or (global.get $rehearsing) (i32.load (local.get $mark))))))

(func $set_aside (param $start i32) (param $bytes i32)
  (memory.copy (call $allot (local.get $bytes)) (local.get $start) (local.get $bytes)))

(func $put_back (param $start i32) (param $bytes i32)
  (memory.copy (local.get $start) (global.get $real_world) (local.get $bytes))
  (global.set $real_world (i32.add (global.get $real_world) (local.get $bytes))))

(func $open_rehearsal (param $chance i64) (param $is_whole i32) (result i64)
  (global.set $rehearsing (i32.const 1))
  (global.set $real_chance (global.get $chance))
  (call $draw_from (local.get $chance))
  (global.set $real_steps (global.get $steps))
  (global.set $steps (i64.extend_i32_u (global.get $steps_to_rehearse)))
  (global.set $real_world (global.get $top))
  (call $set_aside (i32.const 0) (i32.const {channel_bytes}))
  (if (local.get $is_whole) (then
    (global.set $real_newcomer (global.get $newcomer))
    (global.set $real_kept (global.get $kept))
    (global.set $real_last_made (global.get $last_made))
    (call $set_aside (i32.const {world}) (global.get $world_bytes))
    (call $set_aside (global.get $newcomers) (i32.sub (global.get $newcomer) (global.get $newcomers)))))
  (i64.const 0))

;; Gives a digest of how the rule ended, and in its low 27 bits where the lists kept by that rule end.
(func $close_rehearsal (param $result i64) (param $is_list i32) (param $is_whole i32) (result i64) (local $ending i64)
  (local.set $ending (call $ending (global.get $real_kept) (local.get $result) (local.get $is_list) (local.get $is_whole)))
  (global.set $top (global.get $real_world))
  (call $put_back (i32.const 0) (i32.const {channel_bytes}))
  (if (local.get $is_whole) (then
    (global.set $newcomer (global.get $real_newcomer))
    (global.set $kept (global.get $real_kept))
    (global.set $last_made (global.get $real_last_made))
    (call $put_back (i32.const {world}) (global.get $world_bytes))
    (call $put_back (global.get $newcomers) (i32.sub (global.get $newcomer) (global.get $newcomers)))))
  (call $draw_from (global.get $real_chance))
  (global.set $steps (global.get $real_steps))
  (global.set $rehearsing (i32.const 0))
  (local.get $ending))

(func $ends_otherwise (param $usual i64) (param $result i64) (param $is_list i32) (param $is_whole i32) (result i64)
  (i64.extend_i32_u (i64.ne (local.get $usual)
    (call $ending (i32.and (i32.wrap_i64 (local.get $usual)) (i32.const 0x7FFFFFF)) (local.get $result) (local.get $is_list) (local.get $is_whole)))))

(func $ending (param $kept i32) (param $result i64) (param $is_list i32) (param $is_whole i32) (result i64) (local $digest i64)
  (local.set $digest (if (result i64) (local.get $is_list)
    (then (call $digest (i64.const 1) (i32.wrap_i64 (local.get $result)) (i32.wrap_i64 (i64.shr_u (local.get $result) (i64.const 29)))))
    (else (local.get $result))))
  (if (local.get $is_whole) (then
    (local.set $digest (call $digest (local.get $digest) (i32.const {world}) (global.get $world_bytes)))
    (local.set $digest (call $digest (local.get $digest) (global.get $newcomers) (i32.sub (global.get $newcomer) (global.get $newcomers))))
    (local.set $digest (call $digest (local.get $digest) (global.get $kept) (i32.sub (local.get $kept) (global.get $kept))))
    {tallies_digested}))
  (i64.or (i64.shl (call $scramble (local.get $digest)) (i64.const 27)) (i64.extend_i32_u (local.get $kept))))

;; Taken four words at a time, the multiplications need not wait for one another.
(func $digest (param $so_far i64) (param $at i32) (param $bytes i32) (result i64)
  (local.set $bytes (i32.add (local.get $at) (local.get $bytes)))
  (loop $four (if (i32.le_u (i32.add (local.get $at) (i32.const 32)) (local.get $bytes)) (then
    (local.set $so_far (i64.add (i64.mul (local.get $so_far) (i64.const 0xD1B54A32D192ED03))
      (i64.add
        (i64.add (i64.mul (i64.load (local.get $at)) (i64.const 0xBF58476D1CE4E5B9))
                 (i64.mul (i64.load offset=8 (local.get $at)) (i64.const 0x94D049BB133111EB)))
        (i64.add (i64.mul (i64.load offset=16 (local.get $at)) (i64.const 0x9E3779B97F4A7C15))
                 (i64.load offset=24 (local.get $at))))))
    (local.set $at (i32.add (local.get $at) (i32.const 32)))
    (br $four))))
  (loop $word (if (i32.lt_u (local.get $at) (local.get $bytes)) (then
    (local.set $so_far (i64.add (i64.mul (local.get $so_far) (i64.const 0xD1B54A32D192ED03)) (i64.load (local.get $at))))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br $word))))
  (local.get $so_far))
