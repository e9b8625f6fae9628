;; Dice that are made from others, as program/dice_values.py defines them. The record of each holds six words:
;; its sign (0 to 4 for + - * // and exploding), left, right, terms, multiple, and the record made before it.

(global $last_made (mut i32) (i32.const 0))

(func $is_made (param $dice i64) (result i32)
  (i64.eq (i64.and (i64.shr_u (local.get $dice) (i64.const 36)) (i64.const 3)) (i64.const 3)))

(func $is_fancy (param $dice i64) (result i32)
  (i64.ne (i64.and (local.get $dice) (i64.const {fancy})) (i64.const 0)))

(func $is_a_number (param $dice i64) (result i32)
  (i64.eqz (i64.and (local.get $dice) (i64.const 0x3FFFF00000))))

(func $count_of (param $dice i64) (result i64) (i64.and (i64.shr_u (local.get $dice) (i64.const 20)) (i64.const 0x1FFFF)))
(func $sides_of (param $dice i64) (result i64) (i64.and (local.get $dice) (i64.const 0xFFFFF)))
(func $bonus_of (param $dice i64) (result i64) (i64.shr_s (local.get $dice) (i64.const 38)))

;; Its terms or its multiple, each of which is 1 for dice that were not made.
(func $measure (param $dice i64) (param $offset i32) (result i64)
  (if (result i64) (call $is_made (local.get $dice))
    (then (i64.load (i32.add (i32.wrap_i64 (local.get $dice)) (local.get $offset))))
    (else (i64.const 1))))

(func $worked_out (param $sign i64) (param $a i64) (param $b i64) (result i64)
  (block $divide (block $multiply (block $subtract (block $add
    (br_table $add $subtract $multiply $divide (i32.wrap_i64 (local.get $sign))))
    (return (i64.add (local.get $a) (local.get $b))))
    (return (i64.sub (local.get $a) (local.get $b))))
    (return (i64.mul (local.get $a) (local.get $b))))
  (call $divide (local.get $a) (local.get $b) (i32.const 0)))

(func $made (param $sign i64) (param $left i64) (param $right i64) (param $multiple i64) (param $site i32) (result i64)
  (local $at i32) (local $terms i64)
  (local.set $terms (select (i64.const 1)
    (i64.add (call $measure (local.get $left) (i32.const 24)) (call $measure (local.get $right) (i32.const 24)))
    (i64.eq (local.get $sign) (i64.const 4))))
  (if (i32.or (i64.gt_u (local.get $terms) (i64.const {most_terms})) (i64.gt_u (local.get $multiple) (i64.const {largest_multiple})))
    (then (call $fail (local.get $site))))
  (local.set $at (global.get $last_made))
  (block $found
    (loop $search (if (local.get $at) (then
      (br_if $found (i32.and (i64.eq (i64.load (local.get $at)) (local.get $sign))
        (i32.and (i64.eq (i64.load offset=8 (local.get $at)) (local.get $left)) (i64.eq (i64.load offset=16 (local.get $at)) (local.get $right)))))
      (call $spend (i64.const 1))
      (local.set $at (i32.load offset=40 (local.get $at)))
      (br $search))))
    (global.set $kept (local.tee $at (i32.sub (global.get $kept) (i32.const 48))))
    (drop (call $allot (i32.const 0)))
    (i64.store (local.get $at) (local.get $sign))
    (i64.store offset=8 (local.get $at) (local.get $left))
    (i64.store offset=16 (local.get $at) (local.get $right))
    (i64.store offset=24 (local.get $at) (local.get $terms))
    (i64.store offset=32 (local.get $at) (local.get $multiple))
    (i64.store offset=40 (local.get $at) (i64.extend_i32_u (global.get $last_made)))
    (global.set $last_made (local.get $at)))
  (i64.or (i64.extend_i32_u (local.get $at)) (i64.or (i64.const {fancy}) (i64.const {made}))))

(func $combined (param $sign i64) (param $left i64) (param $right i64) (param $site i32) (result i64) (local $number i64) (local $count i64)
  (local.set $number (call $bonus_of (local.get $right)))
  (if (i64.lt_u (local.get $sign) (i64.const 2)) (then
    (if (call $is_a_number (local.get $right))
      (then (return (call $add_bonus (local.get $left) (call $worked_out (local.get $sign) (i64.const 0) (local.get $number)) (local.get $site)))))
    (if (i64.eqz (local.get $sign)) (then
      (if (call $is_a_number (local.get $left))
        (then (return (call $add_bonus (local.get $right) (call $bonus_of (local.get $left)) (local.get $site)))))
      (if (i32.and (i32.eqz (call $is_fancy (i64.or (local.get $left) (local.get $right))))
                   (i64.eq (call $sides_of (local.get $left)) (call $sides_of (local.get $right))))
        (then (return (call $add_bonus
          (call $dice (i64.add (call $count_of (local.get $left)) (call $count_of (local.get $right))) (call $sides_of (local.get $left)) (local.get $site))
          (i64.add (call $bonus_of (local.get $left)) (local.get $number)) (local.get $site)))))))
    (return (call $made (local.get $sign) (local.get $left) (local.get $right)
      (i64.add (call $measure (local.get $left) (i32.const 32)) (call $measure (local.get $right) (i32.const 32))) (local.get $site)))))
  (if (i32.and (i64.eq (local.get $sign) (i64.const 3)) (i64.eqz (local.get $number))) (then (call $fail (local.get $site))))
  (if (call $is_a_number (local.get $left))
    (then (return (call $add_bonus (i64.const 1)
      (call $worked_out (local.get $sign) (call $bonus_of (local.get $left)) (local.get $number)) (local.get $site)))))
  (if (i64.eq (local.get $number) (i64.const 1)) (then (return (local.get $left))))
  (local.set $count (select (i64.sub (i64.const 0) (local.get $number)) (local.get $number) (i64.lt_s (local.get $number) (i64.const 0))))
  (call $made (local.get $sign) (local.get $left) (local.get $right)
    (i64.mul (call $measure (local.get $left) (i32.const 32))
      (select (local.get $count) (i64.const 1) (i32.and (i64.eq (local.get $sign) (i64.const 2)) (i64.ne (local.get $count) (i64.const 0)))))
    (local.get $site)))

(func $exploding (param $dice i64) (param $site i32) (result i64) (local $at i32)
  (local.set $at (i32.wrap_i64 (local.get $dice)))
  (if (result i64) (call $is_made (local.get $dice))
    (then
      (if (i64.eq (i64.load (local.get $at)) (i64.const 4)) (then (return (local.get $dice))))
      (call $made (i64.load (local.get $at))
        (call $exploding (i64.load offset=8 (local.get $at)) (local.get $site))
        (call $exploding (i64.load offset=16 (local.get $at)) (local.get $site))
        (i64.load offset=32 (local.get $at)) (local.get $site)))
    (else
      (if (i32.or (call $is_a_number (call $plain (local.get $dice) (local.get $site))) (i64.eq (call $sides_of (local.get $dice)) (i64.const 1)))
        (then (return (local.get $dice))))
      (call $made (i64.const 4) (i64.and (local.get $dice) (i64.const 0x3FFFFFFFFF)) (i64.const 1) (i64.const 1) (local.get $site))))
  (call $add_bonus (call $bonus_of (local.get $dice)) (local.get $site)))

(func $utmost (param $dice i64) (param $highest i64) (param $site i32) (result i64) (local $at i32) (local $sign i64)
  (local.set $at (i32.wrap_i64 (local.get $dice)))
  (if (result i64) (call $is_made (local.get $dice))
    (then
      (if (i64.eq (local.tee $sign (i64.load (local.get $at))) (i64.const 4)) (then (call $fail (local.get $site))))
      (call $worked_out (local.get $sign)
        (call $utmost (i64.load offset=8 (local.get $at))
          (i64.xor (local.get $highest) (i64.extend_i32_u
            (i32.and (i64.gt_u (local.get $sign) (i64.const 1)) (i64.lt_s (i64.load offset=16 (local.get $at)) (i64.const 0)))))
          (local.get $site))
        (call $utmost (i64.load offset=16 (local.get $at))
          (i64.xor (local.get $highest) (i64.extend_i32_u (i64.eq (local.get $sign) (i64.const 1)))) (local.get $site))))
    (else (i64.mul (call $count_of (call $plain (local.get $dice) (local.get $site)))
      (select (call $sides_of (local.get $dice)) (i64.const 1) (i32.wrap_i64 (local.get $highest))))))
  (i64.add (call $bonus_of (local.get $dice))))

(func $throw_made (param $at i32) (result i64) (local $bits i64) (local $sides i64) (local $left i64) (local $face i64) (local $total i64)
  (if (i64.ne (i64.load (local.get $at)) (i64.const 4))
    (then (return (call $worked_out (i64.load (local.get $at))
      (call $throw (i64.load offset=8 (local.get $at))) (call $throw (i64.load offset=16 (local.get $at)))))))
  (local.set $sides (call $sides_of (i64.load offset=8 (local.get $at))))
  (call $spend (local.tee $left (call $count_of (i64.load offset=8 (local.get $at)))))
  (loop $die
    (local.set $total (i64.add (local.get $total) (local.tee $face {face})))
    (local.set $left (i64.sub (local.get $left) (i64.extend_i32_u (i64.ne (local.get $face) (local.get $sides)))))
    (br_if $die (i64.ne (local.get $left) (i64.const 0))))
  (local.get $total))
