//! Solving the small symmetric systems that the readers fit.

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The L for which L·Lᵀ is a positive definite matrix. Both are given as their lower triangles.
pub(super) fn cholesky(mut rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for index in 0..rows.len() {
        let (above, [row, ..]) = rows.split_at_mut(index) else { unreachable!("it is in range") };
        substitute(above, row);
        row[index] = (row[index] - dot(&row[..index], row)).sqrt();
    }
    rows
}

/// Replaces the first of the `values` by L⁻¹ times them.
fn substitute(factor: &[Vec<f64>], values: &mut [f64]) {
    for (index, row) in factor.iter().enumerate() {
        values[index] = (values[index] - dot(&row[..index], values)) / row[index];
    }
}

/// The x for which L·Lᵀ·x is `target`.
pub(super) fn solve(factor: &[Vec<f64>], target: &[f64]) -> Vec<f64> {
    let mut x = target.to_vec();
    substitute(factor, &mut x);
    for (index, row) in factor.iter().enumerate().rev() {
        let value = x[index] / row[index];
        x.iter_mut().zip(&row[..index]).for_each(|(x, it)| *x -= it * value);
        x[index] = value;
    }
    x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_solves_a_known_system() {
        let factor = cholesky(vec![vec![4.0], vec![12.0, 37.0], vec![-16.0, -43.0, 98.0]]);
        assert_eq!(factor, [vec![2.0], vec![6.0, 1.0], vec![-8.0, 5.0, 3.0]]);
        assert_eq!(solve(&factor, &[-20.0, -43.0, 192.0]), [1.0, 2.0, 3.0]);
    }
}
