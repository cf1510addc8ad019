//! Native histograms.

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Histogram {
    pub count: f64,
    pub sum: f64,
    /// Lowest first; empty buckets are absent.
    pub buckets: Vec<Bucket>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bucket {
    pub low: f64,
    pub high: f64,
    pub count: f64,
}

impl Histogram {
    /// The bucket that holds a quantile. Where in it the quantile lies is not known, and Prometheus's
    /// own versions estimate that differently.
    pub(crate) fn bucket_of_quantile(&self, quantile: f64) -> Option<Bucket> {
        let rank = quantile * self.count;
        let mut below = 0.0;
        self.buckets.iter().copied().find(|bucket| {
            below += bucket.count;
            bucket.count > 0.0 && below >= rank
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_in_the_first_bucket_that_reaches_its_rank() {
        let buckets = [(0.5, 1.0, 50.0), (1.0, 2.0, 45.0), (8.0, 16.0, 5.0)].map(|(low, high, count)| Bucket {
            low,
            high,
            count,
        });
        let histogram = Histogram { count: 100.0, sum: 160.0, buckets: buckets.to_vec() };
        let found = [0.5, 0.9, 0.99].map(|quantile| histogram.bucket_of_quantile(quantile));
        assert_eq!(found, buckets.map(Some));
        assert_eq!(Histogram { count: 0.0, sum: 0.0, buckets: Vec::new() }.bucket_of_quantile(0.5), None);
    }
}
