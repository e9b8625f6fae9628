;; What every compiled rule stands on: dice, lists, and the loop that runs and counts.
;; Names in curly brackets are filled in by emitting.py. image.py says how values are held.
;; A $site names the place and kind of a failure. Site 0 means that the run's steps are used up, and
;; site -1 that its room for lists is.

(memory (export "memory") {pages} {pages})
{settings}
(global $failed (export "failed") (mut i32) (i32.const 0))
(global $missing (export "missing") (mut i64) (i64.const 0))
(global $run (export "current_run") (mut i64) (i64.const 0))
(global $steps (export "steps_left") (mut i64) (i64.const 0))
(global $budget (mut i64) (i64.const 0))
(global $chance (mut i64) (i64.const 0))
(global $drawn (mut i64) (i64.const 0))
;; Lists grow up from the arena and are given back. Those kept in fields grow down from the end.
(global $top (mut i32) (i32.const 0))
(global $kept (mut i32) (i32.const 0))
(global $newcomer (mut i32) (i32.const 0))
(global $taped (export "taped") (mut i32) (i32.const 0))

(func $fail (param $site i32)
  (global.set $failed (local.get $site))
  unreachable)

(func $spend (param $steps i64)
  {spend})

;; Dice

(func $record (param $answer i64) (result i64)
  (if (i32.ge_u (global.get $taped) (i32.const {longest_tape})) (then (call $fail (i32.const 0))))
  (i32.store (i32.add (global.get $tape) (i32.shl (global.get $taped) (i32.const 2))) (i32.wrap_i64 (local.get $answer)))
  (global.set $taped (i32.add (global.get $taped) (i32.const 1)))
  (local.get $answer))

(func $scramble (param $bits i64) (result i64)
  {scrambled_bits})

(func $draw_from (param $chance i64)
  (global.set $chance (local.get $chance))
  (global.set $drawn (call $scramble (local.get $chance))))

(func $from_table (param $table i32) (result i64) (local $bits i64) (local $low i32) (local $high i32) (local $middle i32)
  (local.set $bits (i64.shr_u {draw} (i64.const 2)))
  (local.set $high (i32.sub (i32.load (local.get $table)) (i32.const 1)))
  (block $found (loop $search
    (br_if $found (i32.eq (local.get $low) (local.get $high)))
    (local.set $middle (i32.shr_u (i32.add (local.get $low) (local.get $high)) (i32.const 1)))
    (if (i64.lt_u (local.get $bits) (i64.load offset=8 (i32.add (local.get $table) (i32.shl (local.get $middle) (i32.const 4)))))
      (then (local.set $high (local.get $middle)))
      (else (local.set $low (i32.add (local.get $middle) (i32.const 1)))))
    (br $search)))
  (i64.load offset=16 (i32.add (local.get $table) (i32.shl (local.get $low) (i32.const 4))))
  {recorded})

(func $throw (param $dice i64) (result i64) (local $bits i64) (local $count i64) (local $sides i64) (local $total i64)
  (local.set $total (i64.shr_s (local.get $dice) (i64.const 38)))
  (if (i64.ne (i64.and (local.get $dice) (i64.const {fancy})) (i64.const 0))
    (then (return (i64.add (local.get $total) (if (result i64) (call $is_made (local.get $dice))
      (then (call $throw_made (i32.wrap_i64 (local.get $dice))))
      (else (call $from_table (i32.wrap_i64 (local.get $dice)))))))))
  (local.set $sides (i64.and (local.get $dice) (i64.const 0xFFFFF)))
  (local.set $count (i64.and (i64.shr_u (local.get $dice) (i64.const 20)) (i64.const 0x1FFFF)))
  (if (i64.gt_u (local.get $count) (i64.const 8)) (then (call $spend (local.get $count))))
  (if (i64.ne (local.get $count) (i64.const 0)) (then (loop $die
    (local.set $total (i64.add (local.get $total) {face}))
    (br_if $die (i64.ne (local.tee $count (i64.sub (local.get $count) (i64.const 1))) (i64.const 0))))))
  (local.get $total))

(func $throw_all (param $list i64) (result i64) (local $at i32) (local $end i32) (local $total i64)
  (local.set $at (i32.wrap_i64 (local.get $list)))
  (local.set $end (i32.add (local.get $at) (i32.wrap_i64 (i64.shr_u (local.get $list) (i64.const 29)))))
  (call $spend (i64.shr_u (local.get $list) (i64.const 32)))
  (block $done (loop $next
    (br_if $done (i32.eq (local.get $at) (local.get $end)))
    (local.set $total (i64.add (local.get $total) (call $throw (i64.load (local.get $at)))))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br $next)))
  (local.get $total))

(func $faces (param $lots i64) (param $explodes i32) (param $site i32) (result i64)
  (local $bits i64) (local $sides i64) (local $left i64) (local $face i64) (local $lot i32) (local $start i32) (local $bytes i32)
  (local.set $start (global.get $top))
  (block $done (loop $die
    (call $spend (i64.const 1))
    (if (i64.eqz (local.get $left)) (then
      (br_if $done (i32.eq (local.get $lot) (i32.wrap_i64 (i64.shr_u (local.get $lots) (i64.const 29)))))
      (local.set $left (i64.load (i32.add (i32.wrap_i64 (local.get $lots)) (local.get $lot))))
      (local.set $sides (i64.and (local.get $left) (i64.const 0xFFFFF)))
      (local.set $left (i64.and (i64.shr_u (local.get $left) (i64.const 20)) (i64.const 0x1FFFF)))
      (local.set $lot (i32.add (local.get $lot) (i32.const 8)))
      (br $die)))
    (if (i32.gt_u (local.tee $bytes (i32.add (local.get $bytes) (i32.const 8))) (i32.const {longest_list_bytes}))
      (then (call $fail (local.get $site))))
    (i64.store (call $allot (i32.const 8)) (local.tee $face {face}))
    (br_if $die (i32.and (local.get $explodes)
      (i32.and (i64.eq (local.get $face) (local.get $sides)) (i64.gt_u (local.get $sides) (i64.const 1)))))
    (local.set $left (i64.sub (local.get $left) (i64.const 1)))
    (br $die)))
  (local.set $lots (call $list (local.get $start) (local.get $bytes)))
  (call $sort (local.get $lots) (local.get $lots) (i64.const 0)))

;; Each draw is a place among the items that are left. The places taken are kept in order, and at last give way to their items.
(func $pick_several (param $items i64) (param $count i64) (result i64)
  (local $bits i64) (local $left i64) (local $place i64) (local $start i32) (local $end i32) (local $at i32) (local $bytes i32)
  (call $spend (i64.add (local.get $count) (i64.shr_u (i64.mul (local.get $count) (local.get $count)) (i64.const 5))))
  (local.set $end (local.tee $start (call $allot (local.tee $bytes (i32.shl (i32.wrap_i64 (local.get $count)) (i32.const 3))))))
  (local.set $left (i64.shr_u (local.get $items) (i64.const 32)))
  (block $drawn (loop $draw
    (br_if $drawn (i32.eq (local.get $end) (i32.add (local.get $start) (local.get $bytes))))
    (local.set $place {place})
    (local.set $at (local.get $start))
    (block $found (loop $pass
      (br_if $found (i32.eq (local.get $at) (local.get $end)))
      (br_if $found (i64.gt_u (i64.load (local.get $at)) (local.get $place)))
      (local.set $place (i64.add (local.get $place) (i64.const 1)))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $pass)))
    (memory.copy (i32.add (local.get $at) (i32.const 8)) (local.get $at) (i32.sub (local.get $end) (local.get $at)))
    (i64.store (local.get $at) (local.get $place))
    (local.set $end (i32.add (local.get $end) (i32.const 8)))
    (local.set $left (i64.sub (local.get $left) (i64.const 1)))
    (br $draw)))
  (block $done (loop $take
    (br_if $done (i32.eq (local.get $end) (local.get $start)))
    (i64.store (local.tee $end (i32.sub (local.get $end) (i32.const 8)))
      (i64.load (i32.wrap_i64 (i64.add (local.get $items) (i64.shl (i64.load (local.get $end)) (i64.const 3))))))
    (br $take)))
  (call $list (local.get $start) (local.get $bytes)))

(func $dice (param $count i64) (param $sides i64) (param $site i32) (result i64)
  (if (i32.or (i64.gt_u (local.get $count) (i64.const {most_dice}))
              (i64.ge_u (i64.sub (local.get $sides) (i64.const 1)) (i64.const {most_sides})))
    (then (call $fail (local.get $site))))
  (i64.or (i64.shl (local.get $count) (i64.const 20)) (local.get $sides)))

(func $add_bonus (param $dice i64) (param $bonus i64) (param $site i32) (result i64) (local $sum i64)
  (local.set $sum (i64.add (i64.shr_s (local.get $dice) (i64.const 38)) (local.get $bonus)))
  (if (i32.or (i64.gt_s (local.get $sum) (i64.const {largest_bonus})) (i64.lt_s (local.get $sum) (i64.const -{largest_bonus})))
    (then (call $fail (local.get $site))))
  (i64.add (local.get $dice) (i64.shl (local.get $bonus) (i64.const 38))))

(func $plain (param $dice i64) (param $site i32) (result i64)
  (if (i64.ne (i64.and (local.get $dice) (i64.const {fancy})) (i64.const 0)) (then (call $fail (local.get $site))))
  (local.get $dice))

;; Newcomers lie one after another, up to the tape. Each run starts again from the first.
(func $muster (param $model i64) (param $count i64) (param $site i32) (result i64) (local $start i32) (local $at i32) (local $bytes i32)
  (if (i64.le_s (local.get $count) (i64.const 0)) (then (return (i64.const 0))))
  (if (i64.gt_u (i64.mul (local.get $count) (i64.const {creature_bytes})) (i64.extend_i32_u (i32.sub (global.get $tape) (global.get $newcomer))))
    (then (call $fail (local.get $site))))
  (call $spend (local.get $count))
  (local.set $at (local.tee $start (call $allot (local.tee $bytes (i32.shl (i32.wrap_i64 (local.get $count)) (i32.const 3))))))
  (loop $next
    (memory.copy (global.get $newcomer) (i32.wrap_i64 (local.get $model)) (i32.const {creature_bytes}))
    (i64.store (local.get $at) (i64.extend_i32_u (global.get $newcomer)))
    (global.set $newcomer (i32.add (global.get $newcomer) (i32.const {creature_bytes})))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.add (local.get $start) (local.get $bytes)))))
  (call $list (local.get $start) (local.get $bytes)))

;; Numbers. WebAssembly's division truncates, where a rule's floors.

(func $modulo (param $a i64) (param $b i64) (param $site i32) (result i64) (local $rest i64)
  (if (i64.eqz (local.get $b)) (then (call $fail (local.get $site))))
  (local.set $rest (i64.rem_s (local.get $a) (local.get $b)))
  (select (i64.add (local.get $rest) (local.get $b)) (local.get $rest)
    (i64.lt_s (i64.mul (local.get $rest) (local.get $b)) (i64.const 0))))

(func $divide (param $a i64) (param $b i64) (param $site i32) (result i64) (local $whole i64)
  (if (i64.eqz (local.get $b)) (then (call $fail (local.get $site))))
  (i64.sub (local.tee $whole (i64.div_s (local.get $a) (local.get $b)))
    (i64.extend_i32_u (i64.lt_s
      (i64.mul (i64.sub (local.get $a) (i64.mul (local.get $whole) (local.get $b))) (local.get $b)) (i64.const 0)))))

;; Lists. Shifted down by 29, a list is its size in bytes.

(func $list (param $start i32) (param $bytes i32) (result i64)
  (i64.or (i64.extend_i32_u (local.get $start)) (i64.shl (i64.extend_i32_u (local.get $bytes)) (i64.const 29))))

(func $allot (param $bytes i32) (result i32) (local $start i32)
  (global.set $top (i32.add (local.tee $start (global.get $top)) (local.get $bytes)))
  (if (i32.gt_u (global.get $top) (global.get $kept)) (then (call $fail (i32.const -1))))
  (local.get $start))

;; Doubles the room of a full list that is being gathered. Gives its new start and limit.
(func $grow (param $start i32) (param $used i32) (param $site i32) (result i32 i32) (local $room i32) (local $moved i32)
  (if (i32.ge_u (local.get $used) (i32.const {longest_list_bytes})) (then (call $fail (local.get $site))))
  (local.set $room (i32.shl (local.get $used) (i32.const 1)))
  (if (i32.gt_u (local.get $room) (i32.const {longest_list_bytes})) (then (local.set $room (i32.const {longest_list_bytes}))))
  (if (i32.eq (i32.add (local.get $start) (local.get $used)) (global.get $top)) (then (global.set $top (local.get $start))))
  (local.set $moved (call $allot (local.get $room)))
  (if (i32.ne (local.get $moved) (local.get $start)) (then (memory.copy (local.get $moved) (local.get $start) (local.get $used))))
  (local.get $moved) (global.get $top))

;; A list that goes into a field must outlive the rule that made it.
(func $keep (param $list i64) (result i64) (local $bytes i32)
  (if (i64.eqz (i64.shr_u (local.get $list) (i64.const 32))) (then (return (i64.const 0))))
  (if (i32.ge_u (i32.sub (i32.wrap_i64 (local.get $list)) (global.get $arena)) (i32.sub (global.get $kept) (global.get $arena)))
    (then (return (local.get $list))))
  (global.set $kept (i32.sub (global.get $kept) (local.tee $bytes (i32.wrap_i64 (i64.shr_u (local.get $list) (i64.const 29))))))
  (drop (call $allot (i32.const 0)))
  (memory.copy (global.get $kept) (i32.wrap_i64 (local.get $list)) (local.get $bytes))
  (call $list (global.get $kept) (local.get $bytes)))

(func $item (param $list i64) (param $at i64) (param $site i32) (result i64) (local $length i64)
  (local.set $length (i64.shr_u (local.get $list) (i64.const 32)))
  (if (i64.lt_s (local.get $at) (i64.const 0)) (then (local.set $at (i64.add (local.get $at) (local.get $length)))))
  (if (i64.ge_u (local.get $at) (local.get $length)) (then (call $fail (local.get $site))))
  (i64.load (i32.wrap_i64 (i64.add (local.get $list) (i64.shl (local.get $at) (i64.const 3))))))

(func $slice (param $list i64) (param $start i64) (param $stop i64) (result i64) (local $length i64)
  (local.set $length (i64.shr_u (local.get $list) (i64.const 32)))
  (if (i64.lt_s (local.get $stop) (i64.const 0)) (then (local.set $stop (i64.add (local.get $stop) (local.get $length)))))
  (if (i64.lt_s (local.get $start) (i64.const 0)) (then
    (local.set $start (i64.add (local.get $start) (local.get $length)))
    (local.set $start (select (local.get $start) (i64.const 0) (i64.gt_s (local.get $start) (i64.const 0))))))
  (local.set $length (i64.sub
    (select (local.get $stop) (local.get $length) (i64.lt_s (local.get $stop) (local.get $length))) (local.get $start)))
  (select
    (i64.or (i64.shl (local.get $length) (i64.const 32))
      (i64.and (i64.add (local.get $list) (i64.shl (local.get $start) (i64.const 3))) (i64.const 0xFFFFFFFF)))
    (i64.const 0)
    (i64.gt_s (local.get $length) (i64.const 0))))

;; The host's own copying costs more to call on than a short list does to copy.
(func $copy (param $to i32) (param $from i32) (param $bytes i32)
  (if (i32.gt_u (local.get $bytes) (i32.const 128))
    (then (return (memory.copy (local.get $to) (local.get $from) (local.get $bytes)))))
  (loop $word (if (local.get $bytes) (then
    (i64.store (i32.add (local.get $to) (local.tee $bytes (i32.sub (local.get $bytes) (i32.const 8))))
      (i64.load (i32.add (local.get $from) (local.get $bytes))))
    (br $word)))))

(func $join (param $a i64) (param $b i64) (param $site i32) (result i64) (local $first i32) (local $both i32) (local $start i32)
  (local.set $both (i32.add (local.tee $first (i32.wrap_i64 (i64.shr_u (local.get $a) (i64.const 29)))) (i32.wrap_i64 (i64.shr_u (local.get $b) (i64.const 29)))))
  (if (i32.gt_u (local.get $both) (i32.const {longest_list_bytes})) (then (call $fail (local.get $site))))
  (if (i32.eqz (local.get $first)) (then (return (local.get $b))))
  (local.set $start (i32.wrap_i64 (local.get $a)))
  ;; Lists in the arena that already lie end to end, as in xs + [x], are one as they stand.
  (if (i32.or (i32.ne (i32.add (local.get $start) (local.get $first)) (i32.wrap_i64 (local.get $b)))
              (i32.or (i32.lt_u (local.get $start) (global.get $arena)) (i32.ge_u (i32.wrap_i64 (local.get $b)) (global.get $top))))
    (then
      (call $spend (i64.extend_i32_u (i32.shr_u (local.get $both) (i32.const 6))))
      (call $copy (local.tee $start (call $allot (local.get $both))) (i32.wrap_i64 (local.get $a)) (local.get $first))
      (call $copy (i32.add (local.get $start) (local.get $first)) (i32.wrap_i64 (local.get $b)) (i32.wrap_i64 (i64.shr_u (local.get $b) (i64.const 29))))))
  (call $list (local.get $start) (local.get $both)))

(func $contains (param $list i64) (param $value i64) (result i32) (local $at i32) (local $end i32)
  (local.set $end (i32.add (local.tee $at (i32.wrap_i64 (local.get $list))) (i32.wrap_i64 (i64.shr_u (local.get $list) (i64.const 29)))))
  {pay_for_a_long_list}
  (loop $next
    (if (i32.eq (local.get $at) (local.get $end)) (then (return (i32.const 0))))
    (i64.ne (i64.load (local.get $at)) (local.get $value))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br_if $next))
  (i32.const 1))

(func $position (param $list i64) (param $value i64) (param $site i32) (result i64) (local $at i64)
  {pay_for_a_long_list}
  (loop $next
    (if (i64.eq (local.get $at) (i64.shr_u (local.get $list) (i64.const 32)))
      (then (global.set $missing (local.get $value)) (call $fail (local.get $site))))
    (if (i64.eq (i64.load (i32.wrap_i64 (i64.add (local.get $list) (i64.shl (local.get $at) (i64.const 3))))) (local.get $value))
      (then (return (local.get $at))))
    (local.set $at (i64.add (local.get $at) (i64.const 1)))
    (br $next))
  unreachable)

(func $same_items (param $list i64) (param $other i64) (result i32) (local $left i32)
  (if (i64.eq (local.get $list) (local.get $other)) (then (return (i32.const 1))))
  (if (i32.ne (local.tee $left (i32.wrap_i64 (i64.shr_u (local.get $list) (i64.const 29)))) (i32.wrap_i64 (i64.shr_u (local.get $other) (i64.const 29)))) (then (return (i32.const 0))))
  {pay_for_a_long_list}
  (loop $next
    (if (i32.eqz (local.get $left)) (then (return (i32.const 1))))
    (local.set $left (i32.sub (local.get $left) (i32.const 8)))
    (br_if $next (i64.eq (i64.load (i32.add (i32.wrap_i64 (local.get $list)) (local.get $left)))
                         (i64.load (i32.add (i32.wrap_i64 (local.get $other)) (local.get $left))))))
  (i32.const 0))

;; Shell's sort, on words that hold a key above a position. The position makes it stable.
(func $sort (param $items i64) (param $keys i64) (param $descending i64) (result i64)
  (local $bytes i32) (local $out i32) (local $at i32) (local $gap i32) (local $hole i32) (local $word i64)
  (local.set $out (call $allot (local.tee $bytes (i32.wrap_i64 (i64.shr_u (local.get $items) (i64.const 29))))))
  (if (i32.eqz (local.get $bytes)) (then (return (i64.const 0))))
  (loop $pack
    (local.set $word (i64.load (i32.add (i32.wrap_i64 (local.get $keys)) (local.get $at))))
    (if (i64.ne (local.get $descending) (i64.const 0)) (then (local.set $word (i64.sub (i64.const 0) (local.get $word)))))
    (i64.store (i32.add (local.get $out) (local.get $at))
      (i64.or (i64.shl (local.get $word) (i64.const 24)) (i64.extend_i32_u (local.get $at))))
    (br_if $pack (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (local.get $bytes))))
  (local.set $gap (local.get $bytes))
  (loop $narrow
    (local.set $at (local.tee $gap (i32.or (i32.and (i32.div_u (local.get $gap) (i32.const 3)) (i32.const -8)) (i32.const 8))))
    (block $passed (loop $insert
      (br_if $passed (i32.ge_u (local.get $at) (local.get $bytes)))
      (local.set $word (i64.load (local.tee $hole (i32.add (local.get $out) (local.get $at)))))
      (block $placed (loop $shift
        (br_if $placed (i32.lt_u (local.get $hole) (i32.add (local.get $out) (local.get $gap))))
        (br_if $placed (i64.le_s (i64.load (i32.sub (local.get $hole) (local.get $gap))) (local.get $word)))
        (i64.store (local.get $hole) (i64.load (i32.sub (local.get $hole) (local.get $gap))))
        (local.set $hole (i32.sub (local.get $hole) (local.get $gap)))
        (br $shift)))
      (i64.store (local.get $hole) (local.get $word))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $insert)))
    (br_if $narrow (i32.gt_u (local.get $gap) (i32.const 8))))
  (local.set $at (local.get $out))
  (loop $unpack
    (i64.store (local.get $at)
      (i64.load (i32.add (i32.wrap_i64 (local.get $items)) (i32.and (i32.load (local.get $at)) (i32.const 0xFFFFFF)))))
    (br_if $unpack (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.add (local.get $out) (local.get $bytes)))))
  (call $list (local.get $out) (local.get $bytes)))

;; Counting. Channel 0 is the outcome; the others are tallies and house rules. A hashed index finds
;; the entry for a value on a channel.

(func $count (param $channel i64) (param $value i64) (local $slot i32) (local $entry i32)
  (local.set $slot (i32.wrap_i64 (i64.shr_u
    (i64.mul (i64.add (i64.shl (local.get $value) (i64.const 10)) (local.get $channel)) (i64.const 0x9E3779B97F4A7C15))
    (i64.const 32))))
  (block $found (loop $probe
    (local.set $slot (i32.and (i32.add (local.get $slot) (i32.const 4)) (i32.const {index_mask})))
    (if (i32.eqz (local.tee $entry (i32.load offset={index} (local.get $slot)))) (then
      (local.set $entry (i32.add (i32.const {entries}) (i32.shl (i32.load (i32.const {entries_made})) (i32.const 5))))
      (i32.store (i32.const {entries_made}) (i32.add (i32.load (i32.const {entries_made})) (i32.const 1)))
      (i32.store offset={index} (local.get $slot) (local.get $entry))
      (i64.store (local.get $entry) (local.get $value))
      (i64.store offset=8 (local.get $entry) (local.get $channel))
      (i64.store offset=16 (local.get $entry) (i64.const 0))
      (i64.store offset=24 (local.get $entry) (global.get $run))
      (br $found)))
    (br_if $probe (i32.or (i64.ne (i64.load (local.get $entry)) (local.get $value))
                          (i64.ne (i64.load offset=8 (local.get $entry)) (local.get $channel))))))
  (i64.store offset=16 (local.get $entry) (i64.add (i64.load offset=16 (local.get $entry)) (i64.const 1))))

(func $finish (param $outcome i64) (local $at i32) (local $counter i32)
  (call $count (i64.const 0) (local.get $outcome))
  (i64.store (i32.const {work})
    (i64.add (i64.load (i32.const {work})) (i64.sub (i64.add (global.get $budget) (i64.extend_i32_u (global.get $overhead))) (global.get $steps))))
  (block $done (loop $channel
    (br_if $done (i32.eq (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const {channel_bytes})))
    (call $count (i64.extend_i32_u (i32.shr_u (local.get $at) (i32.const 3))) (i64.load (local.get $at)))
    (i64.store (local.get $at) (i64.const 0))
    (br $channel)))
  (local.set $at (i32.const 0))
  (block $done (loop $record
    (br_if $done (i32.eq (local.get $at) (global.get $watched_bytes)))
    (i64.store offset={counters} (local.get $at)
      (i64.add (i64.load offset={counters} (local.get $at)) (i64.load (i32.load (i32.add (global.get $watched) (local.get $at))))))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br $record))))

(func (export "cut_short")
  (call $finish (i64.const {cut_short}))
  (global.set $run (i64.add (global.get $run) (i64.const 1))))

;; Orders and the report go through memory, since each call from Python must wait its turn with other threads.
(func (export "play")
  {take_settings}
  (memory.fill (i32.const 0) (i32.const 0) (i32.const {entries}))
  (memory.fill (i32.const {counters}) (i32.const 0) (global.get $watched_bytes))
  (i64.store (i32.const {entries_made}) (i64.const 0))
  (i64.store (i32.const {work}) (i64.const 0))
  (global.set $unrehearsed_run (i64.const -1))
  (global.set $taped (i32.const 0))
  (global.set $run (i64.load offset=8 (i32.const {orders})))
  (global.set $budget (i64.load offset=24 (i32.const {orders})))
  (call $play_on))

;; Each run is seeded from the seed and its own number, so no run depends on which thread has it.
(func $play_on (export "play_on") (local $seed i64)
  (local.set $seed (call $scramble (i64.add (i64.load (i32.const {orders})) (i64.const 1))))
  (block $done (loop $next
    (br_if $done (i64.eq (global.get $run) (i64.load offset=16 (i32.const {orders}))))
    (call $draw_from (i64.add (i64.const 0x9E3779B97F4A7C15)
      (call $scramble (i64.add (local.get $seed) (i64.mul (global.get $run) (i64.const 0xD1B54A32D192ED03))))))
    (global.set $steps (global.get $budget))
    (global.set $newcomer (global.get $newcomers))
    (global.set $last_made (global.get $first_last_made))
    (global.set $top (global.get $arena))
    (global.set $kept (i32.const {memory}))
    (memory.copy (i32.const {world}) (global.get $opening_world) (global.get $world_bytes))
    (call $finish {question})
    (global.set $run (i64.add (global.get $run) (i64.const 1)))
    (br $next))))
